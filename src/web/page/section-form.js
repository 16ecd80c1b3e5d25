// The form for one section of the show, made from the key tables.

import { isRefusal } from './api.js';
import {
	button, debounced, field, fill, form, h, notice, openDialog, sentence, submitButton, toast,
} from './dom.js';
import { keyField } from './fields.js';
import { icon } from './icons.js';
import { Edit, canonical, entriesOf, sameName, sectionsOf, valueOf } from './ini.js';
import { previewPanel } from './preview.js';
import { changeShow, check, loadShow, writeShow } from './show-file.js';
import { appendToPlaylist, newSectionName, withoutSection } from './slides.js';

/** @typedef {import('./ini.js').Section} Section */
/** @typedef {import('./show-file.js').Key} Key */
/** @typedef {import('./show-file.js').Show} Show */
/** @typedef {import('./show-file.js').Tables} Tables */

/**
 * @typedef {object} Subject A section that exists, or one that is to be added.
 * @property {string} word
 * @property {string} name
 * @property {[string, string][]} [values] Those that a new one starts with.
 * @property {string} [playlist] The one that a new slide joins.
 */

/** These come first, with the source and whatever the section already has. */
const USUAL = ['text', 'fit', 'duration', 'when', 'transition', 'area', 'slides', 'source', 'volume'];
/**
 * The sections that need no name, and what the page calls them.
 * @type {Record<string, string>}
 */
export const SETTINGS = { display: 'Screen', system: 'System', defaults: 'Defaults' };

/** @type {Key} */
const EFFECT = {
	name: 'effect', summary: 'what moves on the screen', type: 'string', default: null,
	repeats: false, whole_line: false,
};

/**
 * The key that says what a slide or layer shows. Text beside another is only its caption, and a
 * colour beside another is one of that source's keys.
 * @param {Tables} tables
 * @param {(key: string) => string} value
 */
export function sourceOf(tables, value) {
	const late = ['color', 'text-file', 'text'];
	const names = tables.sources.map(({ name }) => name).filter((name) => !late.includes(name));
	return ['effect', ...names, ...late].find((name) => value(name)) ?? '';
}

/**
 * Every key that the section may have, each once.
 * @param {Tables} tables
 * @param {string} word
 * @param {string} source
 * @param {string} effect
 */
function keysOf({ keys }, word, source, effect) {
	const ofSource = source === 'effect' ? [EFFECT, ...keys[`effect = ${canonical(effect)}`] ?? []] :
		keys[source] ?? [];
	const ofText = source === 'text-file' ? [] : keys.text;
	const common = [...keys['any source'], ...keys['any slide, layer or object']];
	const all = word === 'defaults' ? [...keys['[slide]'], ...keys.image.slice(1), ...keys.text.slice(1)] :
		word === 'slide' || word === 'layer' ? [...ofSource.slice(0, 1), ...ofText.slice(0, 1),
			...keys[`[${word}]`], ...ofSource, ...ofText, ...common] : keys[`[${word}]`] ?? [];
	return all.filter((key, i) => all.findIndex(({ name }) => name === key.name) === i);
}

/**
 * @param {import('./show-file.js').Checked} show
 * @param {Subject} subject
 */
function find(show, { word, name }) {
	return sectionsOf(show.sections, word).find((section) => sameName(section.name, name));
}

/**
 * @param {Show} initial
 * @param {Tables} tables
 * @param {Subject} subject
 * @param {() => Promise<void>} redraw
 */
export function openSectionForm(initial, tables, subject, redraw) {
	const { word } = subject;
	let show = initial;
	const existing = subject.values ? undefined : find(show, subject);
	const changes = new Map(subject.values);
	const nameInput = h('input', { value: subject.name, required: true });
	const isNamedHere = !existing && !SETTINGS[word];
	const name = () => (isNamedHere ? newSectionName(show, word, nameInput.value) : subject.name);
	const source = sourceOf(tables, (key) => changes.get(key) ?? valueOf(existing, key)) ||
		(subject.values?.[0]?.[0] ?? '');
	/** @type {Map<string, Key>} Those that have been offered. */
	const keys = new Map();
	/** @type {Map<string, ReturnType<typeof keyField>>} */
	const fields = new Map();
	const [usual, others, remarks] = ['stack', 'fields', 'stack'].map((kind) => h('div', { class: kind }));
	const preview = word === 'slide' || word === 'layer' ? previewPanel(30) : null;
	const applicable = () => keysOf(tables, word, source, changes.get('effect') ?? valueOf(existing, 'effect'));

	/** @param {Key} key */
	function valueNow(key) {
		const entries = existing ? entriesOf(existing, key.name) : [];
		return changes.get(key.name) ?? entries.map((entry) => (key.whole_line ? entry.rest : entry.value)).join('\n');
	}

	function draft() {
		const edit = new Edit(show.text);
		/** @type {[Key, string[]][]} */
		const lines = [...keys.values()].filter((key) => changes.has(key.name)).map((key) => {
			const values = valueNow(key).trim().split('\n').map((line) => line.trim());
			return [key, key.type === 'text' && values[0] ? values : values.filter(Boolean)];
		});
		const section = existing && find(show, subject);
		if (existing && !section) throw new Error(`somebody else has removed this ${word}`);
		if (section) lines.forEach(([key, values]) => edit.set(section, key, values));
		else edit.add(word, name(), lines);
		const playlist = subject.playlist && find(show, { word: 'playlist', name: subject.playlist });
		if (playlist) appendToPlaylist(edit, playlist, name());
		return String(edit);
	}

	/** Marks each problem at its field, and brings the preview up to date. */
	async function review() {
		const checked = await check(draft());
		if (checked.text !== draft()) return;
		const section = find(checked, { word, name: name() });
		fields.forEach(({ mark }) => mark(''));
		fill(remarks, ...checked.problems.map(({ line, severity, message }) => {
			const entry = section?.entries.find((each) => each.line === line);
			const place = entry && fields.get(canonical(entry.key));
			const isHere = !!entry || line === section?.line;
			if (severity === 'warning') return isHere && notice('warning', sentence(message));
			if (!place) return notice('bad', sentence(message));
			place.mark(message.replace(`${entry.key}: `, ''));
			place.element.closest('details')?.setAttribute('open', '');
			return false;
		}));
		const shown = word === 'slide' ? section : sectionsOf(checked.sections, 'slide').find((slide) =>
			valueOf(slide, 'layers').split(/[,+]/).some((layer) => sameName(layer.trim(), name())));
		if (checked.ok) preview?.show(checked.text, shown?.name);
	}
	const reviewSoon = debounced(review);

	/** Another effect has other keys, so those of the last one go. */
	function changeEffect() {
		const kept = applicable().map((key) => key.name);
		for (const key of keys.values()) {
			if (!kept.includes(key.name) && valueNow(key)) changes.set(key.name, '');
		}
		drawFields();
	}

	function drawFields() {
		const defaults = word === 'slide' ? sectionsOf(show.sections, 'defaults')[0] : undefined;
		const all = applicable();
		const isUsual = (/** @type {Key} */ key) =>
			all.length < 8 || key.name === source || USUAL.includes(key.name) || !!valueNow(key) ||
			(key.name === 'layers' && sectionsOf(show.sections, 'layer').length > 0) ||
			(word in SETTINGS && ['timezone', 'locale', 'rotate', 'on', 'brightness'].includes(key.name));
		const context = { tables, sections: show.sections };
		fields.clear();
		for (const key of all) {
			keys.set(key.name, key);
			const fallback = valueOf(defaults, key.name) || (key.default ?? '');
			fields.set(key.name, keyField(key, valueNow(key), fallback, context, (value) => {
				changes.set(key.name, value);
				if (key === EFFECT && tables.keys[`effect = ${value}`]) changeEffect();
				reviewSoon();
			}));
		}
		fill(usual, ...all.filter(isUsual).map((key) => fields.get(key.name)?.element));
		fill(others, ...all.filter((key) => !isUsual(key)).map((key) => fields.get(key.name)?.element));
	}

	async function save() {
		const text = draft();
		try {
			const tag = await writeShow(show, text);
			dialog.close();
			const before = show.text;
			toast('Saved.', { undo: () => changeShow({ ...show, tag }, before, 'Undone.', redraw) });
			await redraw();
		} catch (error) {
			const isLate = isRefusal(error, 412);
			if (isLate) show = await loadShow();
			await review();
			if (!isLate) throw error;
			throw new Error('somebody else has just changed the show; save again to add your changes to theirs');
		}
	}

	const remove = existing && button([icon('trash'), 'Remove'], () => {
		dialog.close();
		return changeShow(initial, withoutSection(initial, existing), `Removed the ${word} ${existing.name}.`, redraw);
	}, { class: 'danger' });
	drawFields();
	const title = existing?.name || SETTINGS[word] || `New ${word}`;
	const dialog = openDialog(title, form(save,
		h('div', { class: preview ? 'columns' : '' }, preview?.element, h('div', { class: 'stack' },
			isNamedHere && field('Name', nameInput), usual, remarks,
			others.childElementCount > 0 && h('details', {}, h('summary', {}, 'More settings'), others))),
		h('footer', {}, !SETTINGS[word] && remove, submitButton('Save'))));
	dialog.classList.toggle('wide', !!preview);
	if (existing || subject.values?.some(([, value]) => value)) reviewSoon();
}
