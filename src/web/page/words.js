// Text files, and CSV files as a grid.

import { encodePath, isRefusal, listAll, request } from './api.js';
import { formatSheet, parseSheet, setCell } from './csv.js';
import {
	button, emptyState, field, fill, form, h, iconButton, notice, openDialog, refill, select,
	submitButton, toast, unsaved,
} from './dom.js';
import { decode, encode, encodingOf } from './encoding.js';
import { icon } from './icons.js';
import { sectionsOf, valueOf } from './ini.js';
import { baseName, formatSize } from './names.js';
import { changeShow, loadShow, pathInMedia } from './show-file.js';
import { isInShow, withMedia } from './slides.js';

/** @typedef {{ element: HTMLElement, text: () => string, form?: string }} Editor */

const MAX_BYTES = 1e6;
const MAX_CELLS = 10000;

/**
 * @param {string} text
 * @returns {Editor}
 */
function textEditor(text) {
	const area = h('textarea', { class: 'paper', rows: 10, 'aria-label': 'Text', dir: 'auto' }, text);
	const initial = area.value;
	const ending = text.match(/\r\n|\r|\n/)?.[0] ?? '\n';
	// Neither a phone nor the Tab key can type the tab that sets a price at the right edge.
	const insertTab = () => {
		area.setRangeText('\t', area.selectionStart, area.selectionEnd, 'end');
		area.focus();
	};
	return {
		element: h('div', { class: 'stack' }, area, h('div', { class: 'row' }, button('Insert a tab', insertTab),
			h('small', {}, 'What follows a tab is set at the right edge, like a price.'))),
		text: () => (area.value === initial ? text : area.value.replace(/\n/g, ending)),
	};
}

/**
 * @param {import('./csv.js').Sheet} sheet
 * @returns {Editor}
 */
function gridEditor(sheet) {
	const { rows } = sheet;
	const table = h('table', { class: 'grid' });
	const widthOf = () => Math.max(1, ...rows.map((row) => row.cells.length));
	const focusCell = (/** @type {number} */ row, /** @type {number} */ column) =>
		table.rows[row]?.querySelectorAll('textarea')[column]?.focus();

	/**
	 * @param {number} index
	 * @param {number} column
	 */
	function cell(index, column) {
		const value = rows[index].cells[column]?.value ?? '';
		const heading = rows[0].cells[column]?.value || `Column ${column + 1}`;
		const label = index > 0 ? `${heading}, row ${index}` : `Heading ${column + 1}`;
		const input = h('textarea', { rows: 1, 'aria-label': label, dir: 'auto', enterkeyhint: 'next' }, value);
		// The style sheet sizes the cell by a hidden copy of its text.
		const box = h('div', { 'data-text': value }, input);
		input.addEventListener('input', () => {
			setCell(sheet, rows[index], column, input.value);
			box.dataset.text = input.value;
		});
		input.addEventListener('keydown', (event) => {
			const hasLines = input.value.includes('\n');
			const step = event.key === 'Enter' && !event.shiftKey ? 1 :
				hasLines ? 0 : Number(event.key === 'ArrowDown') - Number(event.key === 'ArrowUp');
			if (step === 0 || event.isComposing) return;
			event.preventDefault();
			focusCell(index + step, column);
		});
		return h(index > 0 ? 'td' : 'th', {}, box);
	}

	/** @param {number} index */
	function tools(index) {
		/** @param {() => void} change */
		const changing = (change) => () => {
			change();
			draw();
		};
		return h('td', { class: 'tools' },
			index > 1 && iconButton('up', `Move row ${index} up`,
				changing(() => rows.splice(index - 1, 0, ...rows.splice(index, 1)))),
			index > 0 && iconButton('trash', `Delete row ${index}`, changing(() => rows.splice(index, 1))));
	}

	function draw() {
		const columns = [...Array(widthOf()).keys()];
		refill(table, ...rows.map((_, index) =>
			h('tr', {}, ...columns.map((column) => cell(index, column)), tools(index))));
	}

	function addRow() {
		const row = { cells: [], ending: sheet.ending };
		setCell(sheet, row, widthOf() - 1, '');
		rows.push(row);
		draw();
		focusCell(rows.length - 1, 0);
	}

	function addColumn() {
		const column = widthOf();
		for (const row of rows) setCell(sheet, row, column, '');
		draw();
		focusCell(0, column);
	}

	draw();
	return {
		element: h('div', { class: 'stack' }, h('div', { class: 'card scroller' }, table),
			h('div', { class: 'row' }, button([icon('add'), 'Add a row'], addRow),
				button([icon('add'), 'Add a column'], addColumn))),
		text: () => formatSheet(sheet),
		form: { ',': 'commas', ';': 'semicolons', '\t': 'tabs', '|': 'bars' }[sheet.separator],
	};
}

/**
 * @param {string} path
 * @param {string} text
 */
function editorFor(path, text) {
	const sheet = /\.[ct]sv$/i.test(path) ? parseSheet(text) : null;
	const fits = sheet && sheet.rows.reduce((sum, row) => sum + row.cells.length, 0) <= MAX_CELLS;
	return fits ? gridEditor(sheet) : textEditor(text);
}

/**
 * @param {import('./show-file.js').Show} show
 * @param {string} path
 */
function declaredEncoding({ sections }, path) {
	const user = sections.find((section) => section.entries.some((entry) => pathInMedia(entry.value) === path));
	return valueOf(user, 'encoding') || valueOf(sectionsOf(sections, 'defaults')[0], 'encoding');
}

/**
 * @param {HTMLElement} view
 * @param {string} path
 */
async function fileView(view, path) {
	const address = `media/${encodePath(path)}`;
	const [response, show] = await Promise.all([request('GET', address), loadShow()]);
	if (Number(response.headers.get('Content-Length')) > MAX_BYTES) {
		response.body?.cancel();
		throw new Error(`this file is larger than ${formatSize(MAX_BYTES)}, which is too large to edit here`);
	}
	const bytes = new Uint8Array(await response.arrayBuffer());
	const encoding = encodingOf(bytes, declaredEncoding(show, path));
	let saved = decode(bytes, encoding);
	let tag = response.headers.get('ETag') ?? '';
	const editor = editorFor(path, saved);
	const conflict = h('div', { role: 'alert' });
	unsaved.check = () => editor.text() !== saved;

	/** @param {Record<string, string>} condition */
	async function save(condition) {
		const text = editor.text();
		try {
			tag = (await request('PUT', address, encode(text, encoding), condition)).headers.get('ETag') ?? '';
			saved = text;
			fill(conflict);
			toast('Saved.');
		} catch (error) {
			if (!isRefusal(error, 412)) throw error;
			fill(conflict, notice('warning', h('b', {}, 'Somebody else has changed this file, so yours was not saved'),
				h('div', { class: 'row' }, button('Load theirs', () => fileView(view, path)),
					button('Replace it with mine', () => save({})))));
		}
	}

	const addToShow = async () => {
		const [latest, files] = await Promise.all([loadShow(), listAll()]);
		const kind = files.find(({ name }) => name === path)?.kind ?? 'text';
		const text = withMedia(latest, path, kind, encoding.name);
		await changeShow(latest, text, 'Added to the show.', () => offer.remove());
	};
	const offer = h('div', { class: 'card padded offer' }, h('span', {}, 'This is not in the show yet.'),
		button([icon('add'), 'Add to the show'], addToShow));
	fill(view,
		h('header', { class: 'sticky' },
			h('div', {}, h('nav', { class: 'crumbs' }, h('a', { href: '#words' }, 'Words and prices')),
				h('h1', {}, baseName(path))),
			button('Save', () => save({ 'If-Match': tag }), { class: 'primary' })),
		conflict, !isInShow(show, path, 'text') && offer, editor.element,
		h('small', {}, `Saved as it came: ${[encoding.name.toUpperCase(), editor.form].filter(Boolean).join(', ')}.`));
}

function openNewFile() {
	const name = h('input', { required: true, autofocus: true, placeholder: 'menu', pattern: '[^\\/]*' });
	const kind = select([['.csv', 'A price list, as a grid'], ['.txt', 'Plain text']], '.csv');
	openDialog('New file', form(async () => {
		const path = encodePath(name.value.trim().replace(/\.(csv|txt)$/i, '') + kind.value);
		await request('PUT', `media/${path}`, kind.value === '.csv' ? 'Item,Price\n,\n' : '', { 'If-None-Match': '*' });
		location.hash = `words/${path}`;
	}, field('Name', name), field('Kind', kind), h('footer', {}, submitButton('Make the file'))));
}

/**
 * @param {HTMLElement} view
 * @param {string} path Empty for the list of files.
 */
export async function wordsView(view, path) {
	if (path) {
		await fileView(view, path);
		return;
	}
	const files = (await listAll()).filter(({ kind }) => kind === 'text' || kind === 'table');
	const items = files.map(({ name, kind, modified }) => h('li', {},
		h('a', { class: 'item', href: `#words/${encodePath(name)}` },
			h('span', { class: 'symbol' }, icon(kind)),
			h('span', {}, h('b', {}, name), h('small', {}, `Changed ${new Date(1000 * modified)
				.toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}`)))));
	fill(view,
		h('header', {}, h('h1', {}, 'Words and prices'),
			button([icon('add'), 'New'], openNewFile, { class: 'primary' })),
		items.length > 0 ? h('ul', { class: 'card list' }, ...items) :
			emptyState('table', 'No text files or price lists yet',
				'Make one here, or upload a text or CSV file under Media. The screen follows each change.'));
}
