// Edits the show's text line by line, so that comments and layout stay as they are. What the lines
// mean comes from the sign's own parser, as sections; after an edit those must be asked for again.

/**
 * @typedef {{ key: string, value: string, rest: string, line: number }} IniEntry
 * @typedef {{ word: string, name: string, line: number, entries: IniEntry[] }} Section
 * @typedef {{ name: string, whole_line?: boolean }} KeyForm
 */

const QUOTES = ['""', "''", '“”', '‘’'];

/** @param {string} typed A key or a section's word, as somebody spelt it. */
export function canonical(typed) {
	return typed.toLowerCase().replace(/_/g, '-').replace('colour', 'color');
}

/**
 * @param {string} a
 * @param {string} b
 */
export function sameName(a, b) {
	return a.toLowerCase() === b.toLowerCase();
}

/**
 * @param {Section[]} sections
 * @param {string} word
 */
export function sectionsOf(sections, word) {
	return sections.filter((section) => canonical(section.word) === word);
}

/**
 * @param {Section} section
 * @param {string} key
 */
export function entriesOf(section, key) {
	return section.entries.filter((entry) => canonical(entry.key) === key);
}

/**
 * @param {Section | undefined} section
 * @param {string} key
 */
export function valueOf(section, key) {
	return (section && entriesOf(section, key)[0]?.value) ?? '';
}

/** @param {string} list Such as `a, "b", c`. */
export function splitNames(list) {
	return list.split(',').map((name) => name.trim().replace(/^(["'])(.+)\1$/, '$2')).filter(Boolean);
}

/** @param {string} value */
function quoted(value) {
	if (!/(^|\s)(;|#(\s|$))|^["'“‘„]/.test(value)) return value;
	const [open, close] = QUOTES.find((pair) => !value.includes(pair[1])) ?? QUOTES[0];
	return open + value + close;
}

/**
 * What follows an entry's value and its closing quote.
 * @param {IniEntry} entry
 */
function commentOf({ value, rest }) {
	if (!value) return /^[;#]/.test(rest) ? ` ${rest}` : '';
	const start = rest.startsWith(value) ? 0 : rest.indexOf(value, 1);
	const after = rest.slice(start + value.length);
	return start > 0 ? after.trimStart().slice(1) : after;
}

/** A set of changes to one text. Line numbers stay those of that text, however many are made. */
export class Edit {
	/** @param {string} text */
	constructor(text) {
		this.mark = text.startsWith('\ufeff') ? '\ufeff' : '';
		this.ending = text.match(/\r\n|\r|\n/)?.[0] ?? '\n';
		/** Each with its line end. */
		this.lines = [...text.slice(this.mark.length).match(/[^\r\n]*(\r\n|\r|\n)|[^\r\n]+/g) ?? []];
		/** What stands in the place of each line now. */
		this.slots = this.lines.map((line) => [line]);
		this.slots.push([]);
	}

	toString() {
		const lines = this.slots.flat();
		return this.mark + lines.map((line, i) =>
			(i < lines.length - 1 && !/[\r\n]$/.test(line) ? line + this.ending : line)).join('');
	}

	/**
	 * Gives a key these values, one to a line. No values remove it.
	 * @param {Section} section
	 * @param {KeyForm} key
	 * @param {string[]} values
	 */
	set(section, key, values) {
		const entries = entriesOf(section, key.name);
		/** @param {string} value */
		const written = (value) => (key.whole_line ? value : quoted(value));
		entries.forEach((entry, i) => {
			const line = this.lines[entry.line - 1];
			const comment = key.whole_line ? '' : commentOf(entry);
			const [, start, ending] = line.match(/^([^=:]*[=:][ \t]*)[^\r\n]*([\r\n]*)$/) ?? [];
			if (i >= values.length)
				this.slots[entry.line - 1].splice(0, 1, ...(comment ? [comment.trim() + ending] : []));
			else if (values[i] !== (key.whole_line ? entry.rest : entry.value))
				this.slots[entry.line - 1][0] = start + written(values[i]) + comment + ending;
		});
		const last = entries[entries.length - 1] ?? section.entries[section.entries.length - 1] ?? section;
		const indent = this.lines[last.line - 1].match(/^[ \t]*/)?.[0];
		this.slots[last.line - 1].push(...values.slice(entries.length).map((value) =>
			`${indent}${key.name} = ${written(value)}`.trimEnd() + this.ending));
	}

	/**
	 * The indexes of a section's lines. They take in the comments directly above and below it, except
	 * those that open the file or lead into the next section.
	 * @param {Section} section
	 */
	span(section) {
		/** @param {number} index */
		const isComment = (index) => /^\s*[;#]/.test(this.lines[index] ?? '');
		let start = section.line - 1;
		while (isComment(start - 1)) start--;
		const last = (section.entries[section.entries.length - 1] ?? section).line;
		let end = last;
		while (isComment(end)) end++;
		return [start === 0 ? section.line - 1 : start, /^\s*\[/.test(this.lines[end] ?? '') ? last : end];
	}

	/** @param {Section} section */
	remove(section) {
		const [start, end] = this.span(section);
		/** @param {number} index */
		const isBlank = (index) => this.lines[index]?.trim() === '';
		const first = end === this.lines.length && isBlank(start - 1) ? start - 1 : start;
		for (let i = first; i < (isBlank(end) ? end + 1 : end); i++) this.slots[i] = [];
	}

	/**
	 * @param {Section} a
	 * @param {Section} b
	 */
	swap(a, b) {
		const spans = [this.span(a), this.span(b)];
		const blocks = spans.map(([start, end]) => this.slots.slice(start, end).flat());
		spans.forEach(([start, end], which) => {
			for (let i = start; i < end; i++) this.slots[i] = i === start ? blocks[1 - which] : [];
		});
	}

	/**
	 * Adds a section at the end.
	 * @param {string} word
	 * @param {string} name
	 * @param {[KeyForm, string[]][]} keys
	 */
	add(word, name, keys) {
		const lines = keys.flatMap(([key, values]) =>
			values.map((value) => `${key.name} = ${key.whole_line ? value : quoted(value)}`.trimEnd()));
		const gap = this.slots.flat().pop()?.trim() ? [''] : [];
		const heading = name ? `[${word} ${name}]` : `[${word}]`;
		this.slots[this.lines.length].push(...[...gap, heading, ...lines].map((line) => line + this.ending));
	}
}
