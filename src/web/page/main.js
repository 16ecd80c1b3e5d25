import { get, login, post, request, site } from './api.js';
import {
	attempt, button, field, fill, form, h, notice, sentence, submitButton, toast, unsaved,
} from './dom.js';
import { icon } from './icons.js';
import { mediaView } from './media.js';
import { nowView } from './now.js';
import { showView } from './show.js';
import { isUploading, uploadPanel } from './uploads.js';
import { wordsView } from './words.js';

/**
 * @typedef {object} Tab
 * @property {string} name As in the address, after the #.
 * @property {string} label
 * @property {import('./icons.js').IconName} picture
 * @property {(view: HTMLElement, rest: string) => Promise<void>} draw
 */

/** @type {Tab[]} */
const tabs = [
	{ name: 'now', label: 'Now', picture: 'screen', draw: nowView },
	{ name: 'media', label: 'Media', picture: 'picture', draw: mediaView },
	{ name: 'words', label: 'Words and prices', picture: 'table', draw: wordsView },
	{ name: 'show', label: 'Show', picture: 'slides', draw: showView },
];

const main = h('main', { tabindex: -1 });
const links = tabs.map(({ name, label, picture }) =>
	h('a', { href: `#${name}` }, icon(picture), h('span', {}, label)));
let currentHash = location.hash;

/** @returns {Promise<void>} */
function askForPassword() {
	return new Promise((resolve) => {
		const password = h('input', { type: 'password', autocomplete: 'current-password', required: true });
		const verdict = h('div', { role: 'alert' });
		const submit = async () => {
			try {
				await post('login', { password: password.value });
				resolve();
				dialog.close();
			} catch (error) {
				fill(verdict, notice('bad', sentence(error)));
				password.select();
			}
		};
		const dialog = h('dialog', { class: 'login', 'aria-label': 'Log in' }, form(submit,
			h('img', { src: 'icon.svg', alt: '', width: 64, height: 64 }),
			h('h1', {}, 'Vitrine'),
			field('The sign’s password', password),
			verdict,
			submitButton('Log in'),
			h('small', {}, 'Forgotten it? Write a new one of 8 or more characters in a file named ' +
				'vitrine-password.txt on the sign’s card, and start the sign again.')));
		dialog.addEventListener('cancel', (event) => event.preventDefault());
		dialog.addEventListener('close', () => {
			dialog.remove();
			resolve();
		});
		document.body.append(dialog);
		dialog.showModal();
	});
}

async function route() {
	const [, name, rest] = location.hash.match(/^#([^/]*)\/?(.*)$/) ?? [];
	const tab = tabs.find((each) => each.name === name) ?? tabs[0];
	links.forEach((link, i) => link.setAttribute('aria-current', tabs[i] === tab ? 'page' : 'false'));
	document.title = `${tab.label} · ${site.host}`;
	unsaved.check = () => false;
	for (const dialog of document.querySelectorAll('dialog')) dialog.close();

	const view = h('div', { class: `view ${tab.name}` });
	fill(main, view);
	scrollTo(0, 0);
	try {
		await tab.draw(view, decodeURIComponent(rest ?? ''));
	} catch (error) {
		fill(view, notice('bad', sentence(error)), button('Try again', route));
	}
}

function onNavigation() {
	if (unsaved.check() && !confirm('Leave without saving your changes?')) {
		history.pushState(null, '', currentHash);
		return;
	}
	currentHash = location.hash;
	route();
	main.focus({ preventScroll: true });
}

async function logOut() {
	await request('DELETE', 'login');
	location.reload();
}

async function start() {
	/** @type {?Promise<void>} */
	let asking = null;
	login.ask = () => {
		asking = asking ?? askForPassword().then(() => {
			asking = null;
		});
		return asking;
	};
	Object.assign(site, await get('site'));

	fill(document.getElementById('app') ?? document.body,
		h('header', { class: 'top' },
			h('span', { class: 'brand' }, h('img', { src: 'icon.svg', alt: '' }),
				h('span', {}, h('b', {}, 'Vitrine'), h('small', {}, site.host))),
			h('nav', { 'aria-label': 'Sections' }, ...links),
			button([icon('leave'), 'Log out'], logOut, { class: 'quiet' })),
		h('div', { class: 'content' }, uploadPanel, main));
	addEventListener('hashchange', onNavigation);
	addEventListener('beforeunload', (event) => {
		if (unsaved.check() || isUploading()) event.preventDefault();
	});
	// Otherwise a file that misses its target would take the page's place.
	addEventListener('dragover', (event) => event.preventDefault());
	addEventListener('drop', (event) => {
		if (event.defaultPrevented || !event.dataTransfer?.files.length) return;
		event.preventDefault();
		toast('Drop files on Media to upload them.');
	});
	await route();
}

attempt(start);
