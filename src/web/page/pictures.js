// Pictures that the sign draws. It draws one at a time, so they are asked for one at a time, and
// only once they are in view: the browser's other connections stay free for commands.

import { encodePath, request } from './api.js';
import { fill, h, sentence } from './dom.js';
import { icon } from './icons.js';

const MAX_KEPT = 500;

/** @type {Map<string, Blob>} */
const kept = new Map();
/** @type {WeakMap<Element, () => Promise<void>>} */
const loaders = new WeakMap();
/** @type {Set<Element>} */
const inView = new Set();
let isLoading = false;

async function loadThoseInView() {
	if (isLoading) return;
	isLoading = true;
	for (const frame of inView) {
		inView.delete(frame);
		observer.unobserve(frame);
		if (frame.isConnected) await loaders.get(frame)?.();
	}
	isLoading = false;
}

const observer = new IntersectionObserver((changes) => {
	for (const { target, isIntersecting } of changes) {
		if (isIntersecting) inView.add(target);
		else inView.delete(target);
	}
	loadThoseInView();
}, { rootMargin: '200px' });

/**
 * Shows a picture in a frame, without a blank moment after the last.
 * @param {Element} frame
 * @param {Blob} blob
 */
export async function showPicture(frame, blob, description = '') {
	const image = h('img', { src: URL.createObjectURL(blob), alt: description });
	await image.decode().catch(() => {});
	URL.revokeObjectURL(image.src);
	fill(frame, image);
}

/**
 * @param {string} key All that the picture depends on.
 * @param {() => Promise<Response>} ask
 * @param {import('./icons.js').IconName} standIn
 */
export function lazyPicture(key, ask, standIn) {
	const frame = h('span', { class: 'thumbnail' }, icon(standIn));
	const known = kept.get(key);
	if (known) {
		showPicture(frame, known);
		return frame;
	}
	loaders.set(frame, async () => {
		try {
			const blob = await (await ask()).blob();
			kept.set(key, blob);
			if (kept.size > MAX_KEPT) kept.delete([...kept.keys()][0]);
			await showPicture(frame, blob);
		} catch (error) {
			frame.title = sentence(error);
			frame.classList.add('failed');
			fill(frame, icon('warning'));
		}
	});
	observer.observe(frame);
	return frame;
}

/**
 * @param {string} path
 * @param {import('./api.js').Entry} entry
 */
export function thumbnail(path, { kind, modified, size }) {
	if (kind !== 'picture' && kind !== 'video' && kind !== 'model')
		return h('span', { class: `thumbnail ${kind}` }, icon(kind));
	const ask = () => request('GET', `thumbnail/${encodePath(path)}`);
	return lazyPicture(`${modified} ${size} ${path}`, ask, kind);
}

/** @param {string} name */
export function effectPicture(name) {
	return lazyPicture(`effect ${name}`, () => request('GET', `effect/${name}`), 'effect');
}
