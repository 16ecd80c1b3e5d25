// Sends files one after another, and goes on while other views are open.

import { Refusal, UNREACHABLE, encodePath, listFolder } from './api.js';
import { button, fill, h, notice, sentence, toast } from './dom.js';
import { formatSize, freeName, inFolder } from './names.js';

/** @typedef {{ file: File, path: string, replaces: boolean }} Upload */

/** @type {Upload[]} */
const queue = [];
/** @type {?XMLHttpRequest} */
let sending = null;
const batch = { files: 0, done: 0, failed: 0, bytes: 0, sentBytes: 0 };

const label = h('span');
const bar = h('progress', { 'aria-label': 'Upload' });
const progress = h('div', { class: 'card padded progress', hidden: true },
	label, button('Cancel', cancel, { class: 'link' }), bar);
const failures = h('div', { class: 'stack', role: 'alert' });

/** It sends `uploaded` whenever a file has arrived. */
export const uploadPanel = h('div', { class: 'uploads' }, progress, failures);

export function isUploading() {
	return !progress.hidden;
}

function cancel() {
	queue.length = 0;
	sending?.abort();
}

/**
 * `fetch` cannot tell how far an upload has come.
 * @param {Upload} upload
 * @returns {Promise<boolean>} False if it was cancelled.
 */
function send({ file, path, replaces }) {
	return new Promise((resolve, reject) => {
		/** @param {number} loaded */
		const report = (loaded) => {
			const sent = batch.sentBytes + loaded;
			bar.value = sent / Math.max(batch.bytes, 1);
			fill(label, h('b', {}, file.name), h('small', {}, `File ${batch.done + batch.failed + 1} of ` +
				`${batch.files} · ${formatSize(sent)} of ${formatSize(batch.bytes)}`));
		};
		const xhr = new XMLHttpRequest();
		xhr.open('PUT', `api/media/${encodePath(path)}`);
		xhr.responseType = 'json';
		xhr.setRequestHeader('X-Requested-With', 'fetch');
		if (!replaces) xhr.setRequestHeader('If-None-Match', '*');
		xhr.upload.onprogress = (event) => report(event.loaded);
		xhr.onabort = () => resolve(false);
		xhr.onerror = () => reject(new Error(UNREACHABLE));
		xhr.onload = () => (xhr.status < 300 ? resolve(true) : reject(new Refusal(xhr.status, xhr.response ?? {})));
		sending = xhr;
		report(0);
		xhr.send(file);
	});
}

/**
 * @param {string} name
 * @param {unknown} cause
 */
function fail(name, cause) {
	const element = notice('bad', h('b', {}, `“${name}” was not uploaded`), h('p', {}, sentence(cause)),
		button('Dismiss', () => element.remove(), { class: 'link' }));
	failures.append(element);
}

async function sendQueue() {
	progress.hidden = false;
	for (let upload; (upload = queue.shift());) {
		try {
			batch.done += Number(await send(upload));
			uploadPanel.dispatchEvent(new Event('uploaded'));
		} catch (error) {
			batch.failed++;
			fail(upload.file.name, error);
		}
		batch.sentBytes += upload.file.size;
	}
	progress.hidden = true;
	if (batch.done > 0) toast(`Uploaded ${batch.done} ${batch.done > 1 ? 'files' : 'file'}.`);
	Object.assign(batch, { files: 0, done: 0, failed: 0, bytes: 0, sentBytes: 0 });
}

/**
 * @param {File[]} files
 * @param {string} folder
 */
export async function uploadFiles(files, folder) {
	// A browser hides a refusal that comes while it is still sending, so foresee the usual ones.
	const listing = await listFolder(folder);
	const names = listing.entries.map((entry) => entry.name);
	let room = listing.free_bytes - (batch.bytes - batch.sentBytes);
	const known = files.filter((file) => names.includes(file.name));
	const what = known.length > 1 ? `${known.length} of these files are` : `“${known[0]?.name}” is`;
	const replaces = known.length > 0 && confirm(`${what} here already. Replace? Cancel keeps both.`);

	fill(failures);
	for (const file of files) {
		if (file.size > room) {
			fail(file.name, `it takes ${formatSize(file.size)}, and the sign has only ` +
				`${formatSize(Math.max(room, 0))} free; delete something first`);
			continue;
		}
		// Phones give several photos the same name.
		const [, stem, extension] = file.name.match(/^\.*(.*?)(\.[^.]*)?$/s) ?? [];
		const inPlace = replaces && known.find((each) => each.name === file.name) === file;
		const name = inPlace ? file.name : freeName(stem, names, extension);
		names.push(name);
		queue.push({ file, path: inFolder(folder, name), replaces: inPlace });
		room -= file.size;
		batch.files++;
		batch.bytes += file.size;
	}
	if (!isUploading() && queue.length > 0) sendQueue();
}
