// A control for a key, chosen by its type. A type that is not known here gets a line of text.

import { listAll } from './api.js';
import { button, capitalised, emptyState, field, fill, h, iconButton, openDialog, select } from './dom.js';
import { icon } from './icons.js';
import { sectionsOf } from './ini.js';
import { effectPicture, thumbnail } from './pictures.js';
import { pathInShow } from './show-file.js';

/** @typedef {import('./show-file.js').Key} Key */
/** @typedef {import('./show-file.js').Tables} Tables */
/** @typedef {import('./api.js').Entry} Entry */
/** @typedef {{ tables: Tables, sections: import('./ini.js').Section[] }} Context */
/** @typedef {(value: string) => unknown} Setter */

const DAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];
const MAX_CHOICES = 400;

/** @type {Record<string, Entry['kind'][]>} */
const kindsOfKey = {
	image: ['folder', 'picture'], video: ['video'], 'text-file': ['text'], table: ['table', 'text'],
	model: ['model'], texture: ['picture'], font: ['other'],
};

let lastId = 0;

/** @param {Key} key */
export function namesFile({ type }) {
	return ['path', 'location', 'table', 'model', 'texture', 'font', 'environment'].includes(type);
}

/**
 * @param {string} title
 * @param {{ label: string, value: string, picture: HTMLElement, hint?: string }[]} choices
 * @param {Setter} choose
 */
function openChoices(title, choices, choose) {
	const tiles = choices.map(({ label, value, picture, hint }) => h('li', {},
		button([picture, h('span', { class: 'name' }, label)], () => {
			dialog.close();
			return choose(value);
		}, { class: 'tile', title: hint })));
	const dialog = openDialog(title, tiles.length > 0 ? h('ul', { class: 'tiles' }, ...tiles) :
		emptyState('folder', 'Nothing suitable yet', 'Upload it under Media first.'));
	dialog.classList.add('wide');
}

/**
 * @param {Tables} tables
 * @param {Setter} choose
 */
export function chooseEffect(tables, choose) {
	openChoices('Choose an effect', tables.effects.map(({ name, summary }) =>
		({ label: capitalised(name), value: name, picture: effectPicture(name), hint: summary })), choose);
}

/**
 * @param {string} key
 * @param {Setter} choose
 */
export async function chooseFile(key, choose) {
	/** @type {Entry} */
	const top = { name: '', kind: 'folder', size: 0, modified: 0, remedy: null };
	const suitable = [top, ...await listAll()].filter(({ kind }) => kindsOfKey[key]?.includes(kind) ?? true)
		.sort((a, b) => Number(b.kind === 'folder') - Number(a.kind === 'folder'));
	openChoices('Choose from Media', suitable.slice(0, MAX_CHOICES).map((entry) => ({
		label: entry.name || 'All of Media', value: pathInShow(entry.name), picture: thumbnail(entry.name, entry),
	})), choose);
}

/** @param {boolean[]} chosen For each of the days. */
function dayRanges(chosen) {
	const runs = chosen.map(Number).join('').matchAll(/1+/g);
	return [...runs].map(({ 0: run, index = 0 }) =>
		DAYS[index] + (run.length > 1 ? `-${DAYS[index + run.length - 1]}` : '')).join(',');
}

/**
 * Writes a rule from days, hours and dates.
 * @param {Setter} add
 */
function openSchedule(add) {
	const days = DAYS.map(() => h('input', { type: 'checkbox', checked: true }));
	const [start, end, first, last] = ['time', 'time', 'date', 'date'].map((type) => h('input', { type }));
	const done = () => {
		const chosen = days.map((day) => day.checked);
		if (!chosen.includes(true)) throw new Error('choose at least one day');
		dialog.close();
		add([
			chosen.includes(false) && dayRanges(chosen),
			(start.value || end.value) && `${start.value || '00:00'}-${end.value.replace('00:00', '') || '24:00'}`,
			(first.value || last.value) && `${first.value}..${last.value}`,
		].filter(Boolean).join(' ') || 'daily');
	};
	const dialog = openDialog('Choose the times', h('div', { class: 'stack' },
		h('div', { class: 'days', role: 'group', 'aria-label': 'Days' },
			...DAYS.map((day, i) => h('label', {}, days[i], day))),
		h('div', { class: 'pair' }, field('From', start), field('To', end)),
		h('div', { class: 'pair' }, field('First day', first), field('Last day', last)),
		h('small', {}, 'Leave out whatever does not matter.'),
		h('footer', {}, button('Add these times', done, { class: 'primary' }))));
}

/**
 * @param {Key} key
 * @param {Context} context
 */
function choicesOf(key, { tables }) {
	if (key.type === 'switch') return ['yes', 'no'];
	if (key.type === 'transition') return tables.transitions.map(({ name }) => name);
	return key.type === 'choice' ? key.choices : undefined;
}

/**
 * @param {Key} key
 * @param {Context} context
 */
function suggestionsFor(key, { tables, sections }) {
	const word = key.name === 'standby' ? 'slide' : key.name.replace(/s$/, '');
	const named = key.type === 'model' ? tables.shapes : key.type === 'texture' ? tables.textures :
		key.type.startsWith('name') ? sectionsOf(sections, word) : [];
	return key.choices ?? named.map(({ name }) => name);
}

/** @param {string} color By name or number. */
function hexOf(color) {
	const canvas = /** @type {CanvasRenderingContext2D} */ (h('canvas').getContext('2d'));
	canvas.fillStyle = color.replace(/^(#\w{6})\w\w$/, '$1');
	return String(canvas.fillStyle);
}

/**
 * What stands beside the control, and sets it.
 * @param {Key} key
 * @param {HTMLElement & { value: string }} control
 * @param {Context} context
 * @param {Setter} set
 */
function helperFor(key, control, context, set) {
	if (key.name === 'effect') return button([icon('effect'), 'Choose'], () => chooseEffect(context.tables, set));
	if (namesFile(key)) return iconButton('folder', `Choose a file for ${key.name}`, () => chooseFile(key.name, set));
	if (key.type === 'rule')
		return button('Choose times', () => openSchedule((rule) => set(`${control.value}\n${rule}`.trim())));
	if (key.type !== 'color') return null;
	const picker = h('input', { type: 'color', 'aria-label': `Pick the ${key.name}` });
	const follow = () => {
		picker.value = hexOf(control.value || control.getAttribute('placeholder') || 'gray');
	};
	follow();
	control.addEventListener('input', follow);
	picker.addEventListener('input', () => set(picker.value));
	return picker;
}

/**
 * @param {Key} key
 * @param {string} value Its lines, if it repeats. Empty if it is not given.
 * @param {string} fallback What applies then.
 * @param {Context} context
 * @param {Setter} changed
 */
export function keyField(key, value, fallback, context, changed) {
	const id = `key-${++lastId}`;
	const choices = choicesOf(key, context);
	const suggestions = choices ? [] : suggestionsFor(key, context);
	const plain = key.type !== 'text' && { autocapitalize: 'off', spellcheck: 'false' };
	const control = choices ?
		select([['', fallback ? `${fallback} (default)` : 'Default'], ...[...new Set([...choices, value])]
			.filter(Boolean).map((each) => /** @type {[string, string]} */ ([each, each]))], value) :
		key.repeats ? h('textarea', { rows: Math.max(value.split('\n').length, key.type === 'text' ? 2 : 1), ...plain,
			placeholder: key.type === 'rule' ? 'Always' : fallback }, value) :
			h('input', { value, placeholder: fallback, list: suggestions.length > 0 && `${id}-list`, ...plain });
	control.id = id;
	control.setAttribute('aria-describedby', `${id}-hint`);
	control.addEventListener('input', () => changed(control.value));

	const hint = h('small', { id: `${id}-hint` });
	const element = h('div', { class: 'field' },
		h('label', { for: id }, capitalised(key.name.replace(/-/g, ' '))),
		h('div', { class: 'joined' }, control, helperFor(key, control, context, (chosen) => {
			control.value = chosen;
			changed(chosen);
			if (control instanceof HTMLTextAreaElement) control.rows = chosen.split('\n').length;
		})),
		suggestions.length > 0 &&
			h('datalist', { id: `${id}-list` }, ...suggestions.map((each) => h('option', { value: each }))),
		hint);
	/** @param {string} problem Empty if there is none. */
	const mark = (problem) => {
		control.setAttribute('aria-invalid', String(!!problem));
		fill(hint, capitalised(problem || key.summary));
	};
	mark('');
	return { element, mark };
}
