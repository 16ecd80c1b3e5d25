// A picture of a show that has not been saved, drawn by the sign's own renderer.

import { get, request } from './api.js';
import { debounced, field, fill, h, notice, select, sentence } from './dom.js';
import { lazyPicture, showPicture } from './pictures.js';

/** @typedef {import('./api.js').DisplayStatus} DisplayStatus */

const PANEL_MAX_SIDE = 4096;
/** Most entrances are over by then. */
const SETTLED_S = 4;

/** @type {DisplayStatus[]} */
let displays = [];
let signsTime = '';

/** Previews take the size of the real screens, and start at the sign's own time. */
export async function lookAtScreens() {
	/** @type {?import('./api.js').Status} */
	const status = await get('status').catch(() => null);
	displays = status?.displays ?? [];
	signsTime = status?.clock.time.slice(0, 16) ?? '';
}

/**
 * @param {string} text
 * @param {Record<string, string>} options
 * @param {DisplayStatus | undefined} display
 */
function draw(text, options, display) {
	const { width, height } = display?.display ?? { width: 1920, height: 1080 };
	const scale = Math.min(1, PANEL_MAX_SIDE / Math.max(width, height));
	const size = `${Math.round(width * scale)}x${Math.round(height * scale)}`;
	const query = new URLSearchParams({ ...options, size, display: displays.length > 1 ? display?.name ?? '' : '' });
	return request('POST', `preview?${query}`, text);
}

/**
 * @param {string} text
 * @param {string} slide
 * @param {string} key What the slide's look depends on.
 */
export function slidePicture(text, slide, key) {
	const ask = () => draw(text, { slide, time: String(SETTLED_S), side: '320' }, displays[0]);
	return lazyPicture(`slide ${key}`, ask, 'slides');
}

/** @param {Response} response */
function warningOf(response) {
	const bytes = atob(response.headers.get('Vitrine-Warning') ?? '');
	return new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
}

/** @param {number} longestS How far its slider goes. */
export function previewPanel(longestS) {
	const frame = h('div', { class: 'screen' });
	const remarks = h('div');
	const date = h('input', { type: 'datetime-local', value: signsTime });
	const time = h('input', { type: 'range', min: 0, max: longestS, step: 0.5, value: SETTLED_S });
	const elapsed = h('span', {}, `${SETTLED_S} s in`);
	const screen = select(displays.map(({ name }, i) => [String(i), name ?? 'Screen']), '0');
	let subject = { text: '', slide: '' };
	let isStale = false;

	async function drawOnce() {
		const options = { slide: subject.slide, date: date.value.replace('T', ' '), time: time.value };
		try {
			const response = await draw(subject.text, options, displays[Number(screen.value)]);
			await showPicture(frame, await response.blob(), 'Preview');
			fill(remarks, warningOf(response) && notice('warning', sentence(warningOf(response))));
		} catch (error) {
			fill(remarks, notice('warning', sentence(error)));
		}
	}

	async function refresh() {
		isStale = true;
		if (frame.hasAttribute('aria-busy')) return;
		frame.setAttribute('aria-busy', 'true');
		while (isStale) {
			isStale = false;
			await drawOnce();
		}
		frame.removeAttribute('aria-busy');
	}

	const refreshSoon = debounced(refresh, 200);
	const controls = h('div', { class: 'pair' }, field('Preview for', date),
		h('label', { class: 'field' }, elapsed, time), displays.length > 1 && field('Screen', screen));
	controls.addEventListener('input', (event) => {
		event.stopPropagation();
		elapsed.textContent = `${time.value} s in`;
		refreshSoon();
	});
	return {
		element: h('div', { class: 'stack preview' }, frame, controls, remarks),
		/** @param {string} text */
		show(text, slide = '') {
			subject = { text, slide };
			refresh();
		},
	};
}
