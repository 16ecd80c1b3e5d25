// Builds the page's elements. A string always becomes text, never markup.

import { icon } from './icons.js';

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {import('./icons.js').IconName} IconName */

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
	parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined>} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
	const element = document.createElement(tag);
	for (const [name, value] of Object.entries(attributes)) {
		if (value !== false && value !== undefined)
			element.setAttribute(name, value === true ? '' : String(value));
	}
	fill(element, ...children);
	return element;
}

/** @param {string} text */
export function capitalised(text) {
	return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {unknown} cause An error, or a message as the programs write them. */
export function sentence(cause) {
	const text = cause instanceof Error ? cause.message : String(cause);
	return capitalised(text) + (/[.?!]$/.test(text) ? '' : '.');
}

/**
 * Says something for a few seconds, in place of what was said before.
 * @param {string} text
 * @param {{ bad?: boolean, undo?: () => unknown }} options
 */
export function toast(text, { bad = false, undo } = {}) {
	const element = h('div', { class: bad ? 'toast bad' : 'toast' }, h('span', {}, text));
	if (undo) {
		element.append(button('Undo', () => {
			element.remove();
			return undo();
		}));
	}
	// Nothing outside an open dialog can be seen or reached.
	const home = [...document.querySelectorAll('#toasts, dialog[open] .toasts')].pop();
	if (home) fill(home, element);
	setTimeout(() => element.remove(), undo ? 20000 : bad ? 10000 : 4000);
}

/**
 * Runs what the user asked for, and tells them if it fails.
 * @param {() => unknown} action
 */
export async function attempt(action) {
	try {
		await action();
	} catch (error) {
		toast(sentence(error), { bad: true });
	}
}

/**
 * Wraps an action so that a second press does nothing while the first is under way.
 * @param {HTMLElement} element
 * @param {() => unknown} action
 */
function oneAtATime(element, action) {
	return async () => {
		if (element.hasAttribute('aria-busy')) return;
		element.setAttribute('aria-busy', 'true');
		await attempt(action);
		element.removeAttribute('aria-busy');
	};
}

/**
 * @param {Child | Child[]} content
 * @param {() => unknown} action
 * @param {Parameters<typeof h>[1]} attributes
 */
export function button(content, action, attributes = {}) {
	const element = h('button', { type: 'button', ...attributes }, ...[content].flat());
	element.addEventListener('click', oneAtATime(element, action));
	return element;
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} action
 * @param {Parameters<typeof h>[1]} attributes
 */
export function iconButton(name, label, action, attributes = {}) {
	const all = { class: 'round', 'aria-label': label, title: label, ...attributes };
	return button(icon(name), action, all);
}

/**
 * @param {() => unknown} submit
 * @param {Child[]} children
 */
export function form(submit, ...children) {
	const element = h('form', { class: 'stack' }, ...children);
	const run = oneAtATime(element, submit);
	element.addEventListener('submit', (event) => {
		event.preventDefault();
		run();
	});
	return element;
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export function field(label, control, hint) {
	return h('label', { class: 'field' }, h('span', {}, label), control, hint && h('small', {}, hint));
}

/**
 * @param {[value: string, label: string][]} choices
 * @param {string} value
 */
export function select(choices, value = '') {
	return h('select', {}, ...choices.map(([each, label]) =>
		h('option', { value: each, selected: each === value }, label)));
}

/** @param {string} label */
export function submitButton(label) {
	return h('button', { class: 'primary' }, label);
}

/**
 * @param {'good' | 'warning' | 'bad'} tone
 * @param {Child[]} children
 */
export function notice(tone, ...children) {
	return h('div', { class: `notice ${tone}` },
		icon(tone === 'good' ? 'good' : 'warning'), h('div', {}, ...children));
}

/**
 * @param {IconName} name
 * @param {string} title
 * @param {string} advice
 */
export function emptyState(name, title, advice) {
	return h('div', { class: 'empty' }, icon(name), h('h2', {}, title), h('p', {}, advice));
}

/**
 * Opens a dialog, which is a sheet on a phone.
 * @param {string} title
 * @param {Child[]} children
 */
export function openDialog(title, ...children) {
	const dialog = h('dialog', { 'aria-label': title });
	dialog.append(
		h('header', {}, h('h2', {}, title), iconButton('close', 'Close', () => dialog.close())),
		h('div', { class: 'sheet' }, ...children),
		h('div', { class: 'toasts', role: 'status' }),
	);
	dialog.addEventListener('close', () => dialog.remove());
	document.body.append(dialog);
	dialog.showModal();
	return dialog;
}

/**
 * Draws part of the page again, and gives the focus back to the control with the same label.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function refill(parent, ...children) {
	/** @param {Element} element */
	const labelOf = (element) => element.getAttribute('aria-label') ?? element.textContent;
	const focused = document.activeElement;
	const label = focused && parent.contains(focused) ? labelOf(focused) : null;
	fill(parent, ...children);
	if (label) [...parent.querySelectorAll('button')].find((each) => labelOf(each) === label)?.focus();
}

/**
 * Calls `action` once calls have stopped for a moment.
 * @param {() => unknown} action
 */
export function debounced(action, delayMs = 350) {
	let timer = 0;
	return () => {
		clearTimeout(timer);
		timer = setTimeout(() => attempt(action), delayMs);
	};
}

/** Whether the view holds edits that would be lost by leaving it. */
export const unsaved = { check: () => false };
