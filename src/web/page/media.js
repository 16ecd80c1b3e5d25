// The media folder.

import { encodePath, get, listAll, listFolder, post, request } from './api.js';
import {
	attempt, button, debounced, emptyState, field, fill, form, h, notice, openDialog, refill, select,
	sentence, submitButton, toast,
} from './dom.js';
import { namesFile } from './fields.js';
import { icon } from './icons.js';
import { formatSize, inFolder, joinName, splitName } from './names.js';
import { thumbnail } from './pictures.js';
import { changeShow, isUnder, keyTables, loadShow, writeShow } from './show-file.js';
import { isInShow, withMedia, withMediaRenamed } from './slides.js';
import { uploadFiles, uploadPanel } from './uploads.js';

/** @typedef {import('./api.js').Entry} Entry */
/** @typedef {() => Promise<void>} Redraw */

const PAGE_OF_TILES = 240;

/** @param {string} date */
function formatDay(date) {
	const year = date.startsWith(String(new Date().getFullYear())) ? undefined : 'numeric';
	return new Date(`${date}T12:00`).toLocaleDateString(undefined, { day: 'numeric', month: 'short', year });
}

/**
 * @param {import('./names.js').NameParts} parts
 * @param {string} today
 */
function datesBadge({ from, until }, today) {
	if (until && until < today) return h('span', { class: 'badge bad' }, `Ended ${formatDay(until)}`);
	const text = from && until ? `${formatDay(from)} – ${formatDay(until)}` :
		from ? `From ${formatDay(from)}` : until && `Until ${formatDay(until)}`;
	return text && h('span', { class: 'badge' }, text);
}

/** @param {string} name */
function checkName(name) {
	if (name.includes('/')) throw new Error('a name cannot hold a slash');
	return name;
}

/**
 * @param {string} path
 * @param {Entry['kind']} kind
 * @param {Redraw} redraw
 */
async function addToShow(path, kind, redraw) {
	const show = await loadShow();
	const news = show.built_in ? 'This is your show now.' : 'Added to the show.';
	await changeShow(show, withMedia(show, path, kind), news, redraw);
}

/**
 * @param {string} from
 * @param {string} to
 * @param {boolean} hasDates
 */
async function rename(from, to, hasDates) {
	if (from !== to) await post('rename', { from, to });
	const [show, tables] = await Promise.all([loadShow(), keyTables()]);
	const fileKeys = new Set(Object.values(tables.keys).flat().filter(namesFile).map((key) => key.name));
	const text = withMediaRenamed(show, from, to, hasDates, fileKeys);
	if (text === show.text) return;
	await writeShow(show, text).catch((error) => {
		throw new Error(`the file has its new name, but the show could not follow: ${error.message}`);
	});
}

/**
 * @param {string} path
 * @param {Redraw} redraw
 */
async function remove(path, redraw) {
	const { undo } = await (await request('DELETE', `media/${encodePath(path)}`)).json();
	return { undo: () => post('undelete', { undo, to: path }).then(redraw) };
}

/**
 * @param {string} folder
 * @param {Entry} entry
 * @param {boolean} isPlaying
 * @param {Redraw} redraw
 */
function openDetails(folder, entry, isPlaying, redraw) {
	const path = inFolder(folder, entry.name);
	const isFolder = entry.kind === 'folder';
	const parts = splitName(entry.name, isFolder);
	const title = h('input', { value: parts.title, required: !parts.from && !parts.until });
	const [from, until] = [parts.from, parts.until].map((value) => h('input', { type: 'date', value }));
	const place = select([[folder, folder || 'Media']], folder);
	attempt(async () => {
		const folders = (await listAll()).filter((each) => each.kind === 'folder').map((each) => each.name);
		const targets = ['', ...folders].filter((each) => each !== folder && !isUnder(each, path));
		place.append(...targets.map((each) => h('option', { value: each }, each || 'Media')));
	});

	/** @param {() => unknown} action */
	const closing = (action) => () => {
		dialog.close();
		return action();
	};
	const save = async () => {
		if (until.value && from.value > until.value) throw new Error('the last day is before the first');
		const changed = { ...parts, title: title.value, from: from.value, until: until.value };
		const name = joinName(changed) === joinName(parts) ? entry.name : checkName(joinName(changed));
		await rename(path, inFolder(place.value, name), !!(from.value || until.value));
		dialog.close();
		toast('Saved.');
		await redraw();
	};
	const discard = async () => {
		toast(`Deleted “${entry.name}”.`, await remove(path, redraw));
		await redraw();
	};
	const picture = !isFolder && thumbnail(path, entry);
	const isWords = entry.kind === 'text' || entry.kind === 'table';
	const dialog = openDialog(parts.title + parts.extension, form(save,
		!isWords && picture,
		picture && picture.title && notice('warning', picture.title),
		entry.remedy && notice('warning', sentence(entry.remedy)),
		h('div', { class: 'pair' }, field('Name', title), field('Folder', place)),
		['picture', 'video', 'folder'].includes(entry.kind) &&
			h('div', { class: 'pair' }, field('First day', from), field('Last day', until)),
		h('div', { class: 'row' },
			!isPlaying && entry.kind !== 'other' &&
				button([icon('add'), 'Add to the show'], closing(() => addToShow(path, entry.kind, redraw))),
			isWords && h('a', { class: 'button', href: `#words/${encodePath(path)}` }, icon('text'), 'Edit'),
			!isFolder && h('a', { class: 'button', href: `api/media/${encodePath(path)}`, download: entry.name },
				icon('download'), `Download, ${formatSize(entry.size)}`)),
		h('footer', {}, button([icon('trash'), 'Delete'], closing(discard), { class: 'danger' }),
			submitButton('Save'))));
}

/**
 * @param {string} folder
 * @param {Redraw} redraw
 */
function openNewFolder(folder, redraw) {
	const name = h('input', { required: true, autofocus: true });
	const dialog = openDialog('New folder', form(async () => {
		const path = encodePath(inFolder(folder, checkName(name.value.trim())));
		await request('PUT', `media/${path}/`, undefined, { 'If-None-Match': '*' });
		dialog.close();
		await redraw();
	}, field('Name', name), h('footer', {}, submitButton('Make the folder'))));
}

/**
 * @param {string} folder
 * @param {Entry} entry
 * @param {string} today
 * @param {() => void} open
 */
function tile(folder, entry, today, open) {
	const path = inFolder(folder, entry.name);
	const parts = splitName(entry.name, entry.kind === 'folder');
	const content = [
		thumbnail(path, entry),
		h('span', { class: 'name' }, parts.title + parts.extension),
		entry.remedy ? h('span', { class: 'badge bad' }, 'Cannot play') : datesBadge(parts, today),
	];
	if (entry.kind !== 'folder') return h('li', {}, button(content, open, { class: 'tile' }));
	return h('li', {}, h('a', { class: 'tile', href: `#media/${encodePath(path)}` }, ...content),
		button('⋯', open, { class: 'round more', 'aria-label': `Change the folder ${entry.name}` }));
}

/** @param {string} folder */
function heading(folder) {
	const names = folder ? folder.split('/') : [];
	const above = ['Media', ...names].slice(0, -1).map((name, i) =>
		h('a', { href: `#media/${encodePath(names.slice(0, i).join('/'))}` }, name));
	return h('div', {}, above.length > 0 && h('nav', { class: 'crumbs', 'aria-label': 'Folders' }, ...above),
		h('h1', {}, names.pop() ?? 'Media'));
}

/**
 * @param {HTMLElement} view
 * @param {string} folder
 */
export async function mediaView(view, folder) {
	const content = h('div', { class: 'stack' });
	const chooser = h('input', { type: 'file', multiple: true, hidden: true });
	let limit = PAGE_OF_TILES;

	async function redraw() {
		const [{ entries, free_bytes: room }, show, status] =
			await Promise.all([listFolder(folder), loadShow(), get('status').catch(() => null)]);
		const today = (status?.clock.time ?? new Date().toISOString()).slice(0, 10);
		const isIdle = entries.some(({ name, kind }) =>
			(kind === 'picture' || kind === 'video') && !isInShow(show, inFolder(folder, name), kind));
		const tiles = entries.slice(0, limit).map((entry) => tile(folder, entry, today, () =>
			openDetails(folder, entry, isInShow(show, inFolder(folder, entry.name), entry.kind), redraw)));
		refill(content,
			isIdle && h('div', { class: 'card padded offer' },
				h('span', {}, 'Not all of these are in the show.'),
				button([icon('play'), 'Play this folder'], () => addToShow(folder, 'folder', redraw))),
			tiles.length > 0 ? h('ul', { class: 'tiles' }, ...tiles) :
				emptyState('picture', 'Nothing here yet', 'Upload photos, posters, PDFs or videos, or drop them here.'),
			entries.length > limit && button('Show more', () => {
				limit += PAGE_OF_TILES;
				return redraw();
			}),
			h('small', {}, `${entries.length} ${entries.length === 1 ? 'item' : 'items'} · ${formatSize(room)} free`));
	}

	const onUploaded = debounced(() => {
		if (view.isConnected) return redraw();
		return uploadPanel.removeEventListener('uploaded', onUploaded);
	});
	uploadPanel.addEventListener('uploaded', onUploaded);
	chooser.addEventListener('change', async () => {
		await attempt(() => uploadFiles([...chooser.files ?? []], folder));
		chooser.value = '';
	});
	view.addEventListener('drop', (event) => {
		event.preventDefault();
		if (!event.dataTransfer) return;
		const { files, items } = event.dataTransfer;
		if ([...items].some((item) => item.webkitGetAsEntry()?.isDirectory))
			toast('Open that folder, and drop the files that are in it.', { bad: true });
		else attempt(() => uploadFiles([...files], folder));
	});

	fill(view, h('header', {}, heading(folder), h('div', { class: 'row' },
		button([icon('new-folder'), h('span', {}, 'New folder')], () => openNewFolder(folder, redraw),
			{ class: 'shrinks', 'aria-label': 'New folder' }),
		button([icon('upload'), 'Upload'], () => chooser.click(), { class: 'primary' }), chooser)), content);
	await redraw();
}
