// The show: its slides, its file, and its earlier versions.

import { get, request } from './api.js';
import {
	button, capitalised, emptyState, fill, h, iconButton, notice, openDialog, refill,
} from './dom.js';
import { chooseEffect, chooseFile } from './fields.js';
import { icon } from './icons.js';
import { canonical, entriesOf, sectionsOf, valueOf } from './ini.js';
import { baseName, splitName } from './names.js';
import { lookAtScreens, previewPanel, slidePicture } from './preview.js';
import { SETTINGS, openSectionForm, sourceOf } from './section-form.js';
import { changeShow, keyTables, loadShow, textOf } from './show-file.js';
import { groupsOf, newSectionName, withSlideMoved } from './slides.js';
import { sourceEditor } from './source-editor.js';

/** @typedef {import('./ini.js').Section} Section */
/** @typedef {import('./section-form.js').Subject} Subject */

/**
 * @typedef {object} Context
 * @property {import('./show-file.js').Show} show
 * @property {import('./show-file.js').Tables} tables
 * @property {() => Promise<void>} redraw
 */

/** @type {Record<string, [label: string, picture: import('./icons.js').IconName]>} */
const sourceLooks = {
	image: ['Pictures', 'picture'], video: ['Video', 'video'], effect: ['Effect', 'effect'],
	text: ['Text', 'text'], 'text-file': ['Text from a file', 'other'], table: ['Table', 'table'],
	model: ['3D model', 'model'], 'solid-text': ['3D lettering', 'model'], objects: ['3D scene', 'model'],
	qr: ['QR code', 'code'], color: ['Colour', 'screen'],
};

/**
 * @param {Context} context
 * @param {Subject} subject
 */
async function openForm({ tables, redraw }, subject) {
	openSectionForm(await loadShow(), tables, subject, redraw);
}

/**
 * Asks what a new slide or layer is to show, and then opens its form.
 * @param {Context} context
 * @param {string} word
 * @param {string} [playlist]
 */
function openNewContent(context, word, playlist) {
	/** @type {(source: string, value: string) => Promise<void>} */
	const begin = (source, value) => {
		const wanted = splitName(baseName(value)).title.replace(/^\.$/, '') || sourceLooks[source]?.[0] || source;
		const name = newSectionName(context.show, word, wanted);
		return openForm(context, { word, name, playlist, values: [[source, value]] });
	};
	/** @param {string} source */
	const choose = (source) => {
		dialog.close();
		if (source === 'effect') return chooseEffect(context.tables, (value) => begin(source, value));
		const isFile = ['image', 'video', 'text-file', 'table'].includes(source);
		return isFile ? chooseFile(source, (value) => begin(source, value)) : begin(source, '');
	};
	const sources = [...context.tables.sources];
	sources.splice(2, 0, { name: 'effect', summary: 'a moving background, with words on it if you like' });
	const items = sources.map(({ name, summary }) => {
		const [label, picture] = sourceLooks[name] ?? [capitalised(name), 'slides'];
		return h('li', {}, button([h('span', { class: 'symbol' }, icon(picture)),
			h('span', {}, h('b', {}, label), h('small', {}, capitalised(summary)))],
		() => choose(name), { class: 'item' }));
	});
	const dialog = openDialog(`What is the ${word} to show?`, h('ul', { class: 'list' }, ...items));
}

/**
 * @param {Context} context
 * @param {Section} section
 */
function summaryOf({ tables }, section) {
	// Words say more about a slide than the colour behind them.
	const hasWords = valueOf(section, 'text') || valueOf(section, 'text-file');
	const source = sourceOf(tables, (key) => (key === 'color' && hasWords ? '' : valueOf(section, key)));
	const value = source === 'text' ? entriesOf(section, source)[0].rest : valueOf(section, source);
	const what = source === 'effect' ? `Effect: ${value}` : source && `${sourceLooks[source]?.[0] ?? source}: ` +
		(source === 'text' || source === 'qr' ? value : baseName(value));
	return [what, valueOf(section, 'duration')].filter(Boolean).join(' · ');
}

/** @param {Section} section */
function scheduleOf(section) {
	const rules = entriesOf(section, 'when').map(({ value }) => value).join(' or ');
	return rules && h('span', { class: 'badge' }, rules);
}

/**
 * @param {Context} context
 * @param {import('./slides.js').Group} group
 * @param {number} index
 */
function slideRow(context, group, index) {
	const { show, redraw } = context;
	const slide = group.slides[index];
	/** @param {number} to */
	const move = (to) => () => to >= 0 && to < group.slides.length &&
		changeShow(show, withSlideMoved(show, group, index, to), `Moved ${slide.name}.`, redraw);
	const bearing = show.sections.filter((each) =>
		each === slide || !['slide', 'playlist'].includes(canonical(each.word)));
	const key = JSON.stringify(bearing.map(({ entries }) => entries.map((entry) => entry.key + entry.rest)));
	return h('li', {},
		button([slidePicture(show.text, slide.name, key),
			h('span', {}, h('b', {}, slide.name), h('small', {}, summaryOf(context, slide)), scheduleOf(slide))],
		() => openForm(context, { word: 'slide', name: slide.name }), { class: 'item' }),
		h('div', { class: 'order' },
			iconButton('up', `Move ${slide.name} earlier`, move(index - 1), { 'aria-disabled': String(index === 0) }),
			iconButton('down', `Move ${slide.name} later`, move(index + 1),
				{ 'aria-disabled': String(index === group.slides.length - 1) })));
}

/**
 * @param {Context} context
 * @param {import('./slides.js').Group} group
 * @param {boolean} isOnly
 */
function groupCard(context, group, isOnly) {
	const { playlist } = group;
	const title = playlist ? button(playlist.name, () => openForm(context, { word: 'playlist', name: playlist.name }),
		{ class: 'link' }) : isOnly ? 'Slides' : 'In no playlist';
	return h('section', { class: 'card' },
		h('header', {}, h('h2', {}, title, playlist && scheduleOf(playlist)),
			button([icon('add'), 'Add a slide'], () => openNewContent(context, 'slide', playlist?.name))),
		h('ol', { class: 'list' }, ...group.slides.map((_, index) => slideRow(context, group, index))));
}

/** @param {Context} context */
function otherParts(context) {
	const { show, tables } = context;
	const words = Object.keys(tables.keys).flatMap((place) => place.match(/^\[(.*)\]$/)?.[1] ?? [])
		.filter((word) => word !== 'slide' && !SETTINGS[word]);
	/** @type {(word: string, name: string, label: string) => HTMLElement} */
	const chip = (word, name, label) => button(label, () => openForm(context, { word, name }), { class: 'chip' });
	/** @param {string} word */
	const add = (word) => (word === 'layer' ? openNewContent(context, word) :
		openForm(context, { word, name: newSectionName(show, word, word), values: [] }));
	/** @type {(title: string, chips: HTMLElement[]) => HTMLElement} */
	const part = (title, chips) =>
		h('div', { class: 'field part' }, h('span', {}, title), h('div', { class: 'row' }, ...chips));

	return h('section', { class: 'card padded stack parts' },
		part('Settings', Object.entries(SETTINGS).flatMap(([word, label]) => {
			const names = sectionsOf(show.sections, word).map(({ name }) => name);
			return (names.length > 0 ? names : ['']).map((name) => chip(word, name, `${label} ${name}`.trim()));
		})),
		...words.map((word) => part(capitalised(['data', 'music'].includes(word) ? word : `${word}s`), [
			...sectionsOf(show.sections, word).map(({ name }) => chip(word, name, name)),
			iconButton('add', `Add ${word}`, () => add(word), { class: 'chip round' }),
		])));
}

/** @param {HTMLElement} view */
async function slidesView(view) {
	const [tables] = await Promise.all([keyTables(), lookAtScreens()]);
	const preview = previewPanel(120);
	const [groups, parts] = [h('div', { class: 'stack' }), h('div')];

	async function redraw() {
		const context = { show: await loadShow(), tables, redraw };
		const all = groupsOf(context.show);
		refill(groups,
			!context.show.ok && notice('bad', h('b', {}, 'The file has mistakes'),
				h('p', {}, h('a', { href: '#show/file' }, 'Mend the lines that are marked'),
					', or restore an earlier version.')),
			...all.map((group) => groupCard(context, group, all.length === 1)));
		refill(parts, otherParts(context));
		preview.show(context.show.text);
	}

	await redraw();
	fill(view, h('div', { class: 'columns slides' }, groups,
		h('div', { class: 'stack' }, h('section', { class: 'card padded' }, preview.element), parts)));
}

/**
 * The lines that only one of two texts has.
 * @param {string} from
 * @param {string} to
 */
function differences(from, to) {
	const [before, after] = [from, to].map((text) => text.split(/\r\n|\r|\n/).filter((line) => line.trim()));
	/** @type {(lines: string[], others: string[]) => string[]} */
	const beyond = (lines, others) => {
		const left = [...others];
		return lines.filter((line) => !left.includes(line) || !left.splice(left.indexOf(line), 1));
	};
	return [...beyond(before, after).map((line) => h('del', {}, line)),
		...beyond(after, before).map((line) => h('ins', {}, line))];
}

/** @param {HTMLElement} view */
async function versionsView(view) {
	/** @type {(id: number, title: string) => Promise<void>} */
	const open = async (id, title) => {
		const [text, show] = await Promise.all([request('GET', `versions/${id}`).then(textOf), loadShow()]);
		const lines = differences(show.text, text);
		const dialog = openDialog(title, h('div', { class: 'stack' },
			h('p', {}, lines.length > 0 ? 'Restoring it removes and brings back these lines.' :
				text === show.text ? 'It is the same as the show now.' : 'Only the order of its lines differs.'),
			lines.length > 0 && h('pre', {}, ...lines),
			h('details', {}, h('summary', {}, 'The whole file'), h('pre', {}, text)),
			h('footer', {}, button('Restore', () => {
				dialog.close();
				return changeShow(show, text, 'Restored.', () => versionsView(view));
			}, { class: 'primary' }))));
	};
	/** @type {{ id: number, replaced: number }[]} */
	const versions = await get('versions');
	const items = versions.map(({ id, replaced }) => {
		const time = new Date(1000 * replaced).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
		return h('li', {}, button([h('span', { class: 'symbol' }, icon('other')),
			h('span', {}, h('b', {}, `Version ${id}`), h('small', {}, `Played until ${time}`))],
		() => open(id, `Version ${id}`), { class: 'item' }));
	});
	refill(view, items.length > 0 ? h('ul', { class: 'card list' }, ...items) :
		emptyState('slides', 'No earlier versions yet', 'Each change to the show keeps the one before it here.'));
}

/**
 * @param {HTMLElement} view
 * @param {string} part
 */
export async function showView(view, part) {
	const content = h('div');
	const links = [['', 'Slides'], ['file', 'File'], ['versions', 'Versions']].map(([name, label]) =>
		h('a', { href: `#show/${name}`, 'aria-current': name === part && 'page' }, label));
	fill(view, h('header', {}, h('h1', {}, 'Show'), h('nav', { class: 'segments', 'aria-label': 'Show' }, ...links)),
		content);
	if (part === 'file') sourceEditor(content, await loadShow());
	else await (part === 'versions' ? versionsView(content) : slidesView(content));
}
