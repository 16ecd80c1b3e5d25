// CSV that is written back as it was read, except for the cells that changed.

/**
 * @typedef {{ value: string, raw: string }} Cell `raw` is as in the file, quotes and all.
 * @typedef {{ cells: Cell[], ending: string }} Row
 * @typedef {{ preamble: string, separator: string, ending: string, rows: Row[] }} Sheet
 */

const SAMPLE_ROWS = 50;

/**
 * @param {string} text
 * @param {string} separator
 */
function parseRows(text, separator) {
	const escaped = separator === '\t' ? '\t' : `\\${separator}`;
	const cell = new RegExp(`( *"((?:[^"]|"")*)" *|[^${escaped}\\r\\n]*)(${escaped}|\\r\\n|\\r|\\n|$)`, 'y');
	/** @type {Row[]} */
	const rows = [];
	/** @type {Cell[]} */
	let cells = [];
	while (cell.lastIndex < text.length || cells.length > 0) {
		const [, raw, inside, end] = cell.exec(text) ?? [];
		cells.push({ raw, value: inside === undefined ? raw : inside.replace(/""/g, '"') });
		if (end === separator) continue;
		rows.push({ cells, ending: end });
		cells = [];
	}
	return rows;
}

/**
 * The one that gives the most rows the same number of cells. Prices may well hold commas.
 * @param {string} text
 */
function separatorOf(text) {
	const lines = (text.replace(/"[^"]*"/g, '').match(/[^\r\n]+/g) ?? []).slice(0, SAMPLE_ROWS);
	/** @param {string} separator */
	const score = (separator) => {
		const widths = lines.map((line) => line.split(separator).length).filter((width) => width > 1);
		return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
	};
	return ['\t', ';'].reduce((best, each) => (score(each) >= Math.max(score(best), 1) ? each : best), ',');
}

/**
 * @param {string} text
 * @returns {Sheet}
 */
export function parseSheet(text) {
	const [preamble, named] = text.match(/^sep=([,;\t|])\r?\n/i) ?? [''];
	const separator = named ?? separatorOf(text);
	const rows = parseRows(text.slice(preamble.length), separator);
	return { preamble, separator, ending: rows[0]?.ending || '\n', rows };
}

/**
 * @param {Sheet} sheet
 * @param {Row} row
 * @param {number} column
 * @param {string} value
 */
export function setCell({ separator }, { cells }, column, value) {
	while (cells.length <= column) cells.push({ value: '', raw: '' });
	const needsQuotes = /["\r\n]/.test(value) || value.includes(separator) || cells[column].raw.startsWith('"');
	cells[column] = { value, raw: needsQuotes ? `"${value.replace(/"/g, '""')}"` : value };
}

/** @param {Sheet} sheet */
export function formatSheet({ preamble, separator, ending, rows }) {
	return preamble + rows.map((row, i) => row.cells.map((cell) => cell.raw).join(separator) +
		(row.ending || (i < rows.length - 1 ? ending : ''))).join('');
}
