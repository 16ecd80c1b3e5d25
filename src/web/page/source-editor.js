// The show's file itself, with its problems marked by line.

import { isRefusal } from './api.js';
import { button, debounced, fill, h, notice, sentence, toast, unsaved } from './dom.js';
import { check, loadShow, writeShow } from './show-file.js';

/**
 * @param {HTMLElement} view
 * @param {import('./show-file.js').Show} show
 */
export function sourceEditor(view, show) {
	const area = h('textarea', {
		'aria-label': 'The show’s file', wrap: 'off', spellcheck: 'false', autocapitalize: 'off',
	}, show.text);
	const gutter = h('div', { class: 'gutter', 'aria-hidden': 'true' });
	const verdict = h('div', { class: 'stack', role: 'status' });
	const conflict = h('div', { role: 'alert' });
	const ending = show.text.match(/\r\n|\r|\n/)?.[0] ?? '\n';
	let [saved, tag, { problems }] = [area.value, show.tag, show];
	const text = () => area.value.replace(/\n/g, ending);
	unsaved.check = () => area.value !== saved;

	/** @param {number} line */
	function goTo(line) {
		const lines = area.value.split('\n');
		const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
		area.focus({ preventScroll: true });
		area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
		gutter.children[line - 1]?.scrollIntoView({ block: 'center' });
	}

	function drawLines() {
		area.rows = area.value.split('\n').length;
		const marks = new Map([...problems].sort((a, b) => b.severity.localeCompare(a.severity))
			.map(({ line, severity }) => [line, severity]));
		const numbers = document.createDocumentFragment();
		for (let line = 1; line <= area.rows; line++)
			numbers.append(h('div', { class: marks.get(line) }, String(line)));
		fill(gutter, numbers);
	}

	function drawProblems() {
		drawLines();
		fill(verdict, problems.length === 0 && notice('good', 'No mistakes.'),
			...problems.map(({ line, severity, message }) => notice(severity === 'error' ? 'bad' : 'warning',
				!!line && button(`Line ${line}`, () => goTo(line), { class: 'link' }), ' ', sentence(message))));
	}

	async function review() {
		const checked = await check(text());
		if (checked.text !== text()) return;
		problems = checked.problems;
		drawProblems();
	}

	async function save() {
		const typed = area.value;
		try {
			tag = await writeShow({ tag }, text());
			saved = typed;
			fill(conflict);
			toast('Saved.');
		} catch (error) {
			await review();
			if (!isRefusal(error, 412)) throw error;
			const theirs = await loadShow();
			fill(conflict, notice('warning', h('b', {}, 'Somebody else has changed the show, so yours was not saved'),
				h('div', { class: 'row' }, button('Load theirs', () => sourceEditor(view, theirs)),
					button('Replace it with mine', () => {
						tag = theirs.tag;
						return save();
					}))));
		}
	}

	const reviewSoon = debounced(review);
	area.addEventListener('input', () => {
		if (area.rows !== area.value.split('\n').length) drawLines();
		reviewSoon();
	});
	drawProblems();
	fill(view, h('div', { class: 'columns source' }, h('div', { class: 'card code' }, gutter, area),
		h('div', { class: 'stack verdict' }, conflict, verdict, button('Save', save, { class: 'primary' }))));
}
