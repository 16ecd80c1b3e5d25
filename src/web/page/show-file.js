// The show's file: reading, checking and saving it, and the paths in it.

import { get, isRefusal, request, site } from './api.js';
import { sentence, toast } from './dom.js';

/**
 * @typedef {object} Checked
 * @property {string} text
 * @property {boolean} ok
 * @property {boolean} built_in
 * @property {import('./api.js').Problem[]} problems
 * @property {import('./ini.js').Section[]} sections
 *
 * @typedef {Checked & { tag: string }} Show
 *
 * @typedef {object} Key
 * @property {string} name
 * @property {string} summary
 * @property {string} type
 * @property {?string} default
 * @property {string[]} [choices]
 * @property {boolean} repeats
 * @property {boolean} whole_line
 *
 * @typedef {{ name: string, summary: string }} Named
 * @typedef {Record<'sources' | 'effects' | 'transitions' | 'shapes' | 'textures', Named[]> &
 *     { keys: Record<string, Key[]> }} Tables
 */

/** @type {Tables | undefined} */
let tables;

/** @returns {Promise<Tables>} What `vitrine list` prints. */
export async function keyTables() {
	tables = tables ?? /** @type {Tables} */ (await get('keys'));
	return tables;
}

/**
 * @param {string} text
 * @returns {Promise<Checked>}
 */
export async function check(text) {
	return { ...await (await request('POST', 'check', text)).json(), text };
}

/** @param {Response} response */
export async function textOf(response) {
	return new TextDecoder('utf-8', { ignoreBOM: true }).decode(await response.arrayBuffer());
}

/** @returns {Promise<Show>} */
export async function loadShow() {
	const response = await request('GET', 'show');
	return { ...await check(await textOf(response)), tag: response.headers.get('ETag') ?? '' };
}

/**
 * @param {{ tag: string }} over The version that the text was made from.
 * @param {string} text
 * @returns {Promise<string>} The new version's tag.
 */
export async function writeShow(over, text) {
	const response = await request('PUT', 'show', text, { 'If-Match': over.tag });
	const { reload_error: cause } = await response.json();
	if (cause) setTimeout(() => toast(`Saved, but not playing yet. ${sentence(cause)}`, { bad: true }));
	return response.headers.get('ETag') ?? '';
}

/**
 * Saves a change, says so, and offers to undo it.
 * @param {Show} show
 * @param {string} text
 * @param {string} news
 * @param {() => unknown} redraw Also called if somebody else's change came first.
 */
export async function changeShow(show, text, news, redraw) {
	try {
		const tag = await writeShow(show, text);
		const undo = () => changeShow({ ...show, text, tag }, show.text, 'Undone.', redraw);
		toast(news, { undo: news === 'Undone.' ? undefined : undo });
	} catch (error) {
		if (!isRefusal(error, 412)) throw error;
		toast('Somebody else has just changed the show, so your change was not made. Try it again.', { bad: true });
	}
	await redraw();
}

/**
 * How the show is to name a path of the media folder.
 * @param {string} path
 */
export function pathInShow(path) {
	const whole = `${site.media_folder}/${path}`;
	const named = whole.startsWith(site.show_folder) ? whole.slice(site.show_folder.length) : whole;
	return named.replace(/\/$/, '') || '.';
}

/**
 * The reverse; null for what lies elsewhere.
 * @param {string} named
 */
export function pathInMedia(named) {
	const parts = [];
	for (const part of (named.startsWith('/') ? named : site.show_folder + named).split(/[/\\]/)) {
		if (part === '..') parts.pop();
		else if (part && part !== '.') parts.push(part);
	}
	const whole = `/${parts.join('/')}/`;
	const top = `${site.media_folder}/`;
	return whole.startsWith(top) ? whole.slice(top.length, -1) : null;
}

/**
 * Whether `path` is `folder` or lies in it.
 * @param {string} path
 * @param {string} folder
 */
export function isUnder(path, folder) {
	return !folder || `${path}/`.startsWith(`${folder}/`);
}
