// The names of files, and the dates that a poster carries in its name.

const DATE = /[ _-]?(?<![a-z])(from|until)[ _.-]*(\d{4})[ _.-](\d\d?)[ _.-](\d\d?)(?!\d)/gi;

/**
 * @typedef {object} NameParts
 * @property {string} title
 * @property {string} from A date, or empty.
 * @property {string} until
 * @property {string} extension With its dot.
 */

/**
 * @param {string} name
 * @returns {NameParts}
 */
export function splitName(name, isFolder = false) {
	const extension = isFolder ? '' : name.match(/(?<=.)\.[^.]+$/)?.[0] ?? '';
	const stem = name.slice(0, name.length - extension.length);
	const dates = new Map([...stem.matchAll(DATE)].map(([, word, ...numbers]) =>
		[word.toLowerCase(), numbers.map((number) => number.padStart(2, '0')).join('-')]));
	const title = stem.replace(DATE, '').trim();
	return { title, from: dates.get('from') ?? '', until: dates.get('until') ?? '', extension };
}

/** @param {NameParts} parts */
export function joinName({ title, from, until, extension }) {
	const words = [title.trim(), from && `from ${from}`, until && `until ${until}`];
	return words.filter(Boolean).join(' ') + extension;
}

/** @param {string} path */
export function baseName(path) {
	return path.slice(path.lastIndexOf('/') + 1);
}

/**
 * @param {string} folder Empty for the top.
 * @param {string} name
 */
export function inFolder(folder, name) {
	return folder ? `${folder}/${name}` : name;
}

/**
 * The first of NAME, NAME 2, NAME 3 that is free.
 * @param {string} wanted
 * @param {string[]} taken
 */
export function freeName(wanted, taken, extension = '') {
	const known = new Set(taken.map((name) => name.toLowerCase()));
	for (let number = 1; ; number++) {
		const name = (number > 1 ? `${wanted} ${number}` : wanted) + extension;
		if (!known.has(name.toLowerCase())) return name;
	}
}

/** @param {number} bytes */
export function formatSize(bytes) {
	const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 4);
	const amount = bytes / 1000 ** power;
	return `${amount.toFixed(power > 0 && amount < 10 ? 1 : 0)} ${['bytes', 'kB', 'MB', 'GB', 'TB'][power]}`;
}
