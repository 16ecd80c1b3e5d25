// What is on each screen, and the controls.

import { get, isRefusal, post, request } from './api.js';
import {
	attempt, button, field, fill, form, h, iconButton, notice, refill, select, sentence,
	submitButton, toast,
} from './dom.js';
import { icon } from './icons.js';
import { baseName } from './names.js';
import { showPicture } from './pictures.js';
import { troublesOf } from './problems.js';

/** @typedef {import('./api.js').DisplayStatus} DisplayStatus */
/** @typedef {import('./api.js').Status} Status */
/** @typedef {(command: string, members?: object) => Promise<void>} Send */

const POLL_MS = 1500;
/** A screenshot costs the sign a frame's work, so a slide that moves is taken again only this often. */
const RETAKE_MS = 15000;
/** By then a slide has usually come in. */
const SETTLED_MS = 3000;

/** @param {DisplayStatus} status */
function stateOf({ screen, off_cause: cause, message, paused, source }) {
	if (screen === 'absent') return 'Not connected';
	if (screen === 'off') return cause === 'schedule' ? 'Off, by its schedule' : cause === 'sleep' ? 'Asleep' : 'Off';
	if (message) return 'Showing a message';
	if (paused) return 'Paused';
	return source === 'usb' ? 'Playing a USB stick' : source === 'standby' ? 'On standby' : 'Playing';
}

/**
 * @param {HTMLElement} frame
 * @param {?string} name
 */
function screenshotTaker(frame, name) {
	let seen = '';
	let frames = -1;
	let due = 0;
	/** @param {DisplayStatus} status */
	return async (status) => {
		const { slide_starts: starts, paused, message, screen, brightness } = status;
		const state = [starts, paused, message, screen, brightness].join();
		const isNew = state !== seen;
		if (!isNew && (status.frames === frames || Date.now() < due)) return;
		[seen, frames, due] = [state, status.frames, Date.now() + (isNew ? SETTLED_MS : RETAKE_MS)];
		try {
			const response = await request('GET', `screenshot?display=${encodeURIComponent(name ?? '')}`);
			await showPicture(frame, await response.blob(), 'What the screen shows');
		} catch (error) {
			fill(frame, h('p', {}, sentence(error)));
		}
	};
}

/** @param {Send} send */
function powerControls(send) {
	const choices = [['auto', 'Scheduled'], ['on', 'On'], ['off', 'Off']].map(([state, label]) =>
		button(label, () => send('screen', { state }), { value: state }));
	const slider = h('input', { type: 'range', min: 5, max: 100, step: 5, 'aria-label': 'Brightness' });
	const level = h('output');
	const reset = button('Reset', () => send('brightness', { level: 'auto' }), { class: 'link' });
	let isSliding = false;
	slider.addEventListener('input', () => {
		isSliding = true;
		level.value = `${slider.value}%`;
	});
	slider.addEventListener('change', async () => {
		await attempt(() => send('brightness', { level: Number(slider.value) }));
		isSliding = false;
	});
	const element = h('div', { class: 'power' },
		h('div', { class: 'field', role: 'group', 'aria-label': 'Screen' },
			h('span', {}, 'Screen'), h('div', { class: 'segments' }, ...choices)),
		h('div', { class: 'field' }, h('span', {}, 'Brightness ', level, ' ', reset), slider));

	/** @param {DisplayStatus} status */
	const update = (status) => {
		for (const choice of choices)
			choice.setAttribute('aria-pressed', String(choice.value === (status.screen_override ?? 'auto')));
		reset.hidden = status.brightness_override === null;
		if (isSliding) return;
		slider.value = String(status.brightness_override ?? status.brightness);
		level.value = `${status.brightness_override ?? status.brightness}%`;
	};
	return { element, update };
}

/**
 * @param {?string} name
 * @param {Send} sendToAll
 */
function displayCard(name, sendToAll) {
	/** @type {Send} */
	const send = (command, members) => sendToAll(command, { ...members, display: name ?? undefined });
	const frame = h('div', { class: 'screen' });
	const caption = h('div', { class: 'caption' });
	let isPaused = false;
	const toggle = iconButton('pause', 'Pause', () => send(isPaused ? 'resume' : 'pause'),
		{ class: 'round primary' });
	const power = powerControls(send);
	const takeScreenshot = screenshotTaker(frame, name);
	const element = h('section', { class: 'card display', 'aria-label': name ?? 'The screen' },
		frame,
		h('div', { class: 'transport' }, caption,
			iconButton('previous', 'Previous slide', () => send('previous')),
			toggle,
			iconButton('next', 'Next slide', () => send('next'))),
		power.element);

	/** @param {DisplayStatus} status */
	const update = (status) => {
		const state = [name, stateOf(status), status.file && baseName(status.file)];
		const isLive = status.screen === 'on' && !status.paused;
		fill(caption, h('h2', {}, status.slide ?? 'Nothing'),
			h('small', { class: isLive ? 'live' : 'idle' }, state.filter(Boolean).join(' · ')));
		if (isPaused !== status.paused) fill(toggle, icon(status.paused ? 'play' : 'pause'));
		isPaused = status.paused;
		toggle.title = isPaused ? 'Resume' : 'Pause';
		toggle.setAttribute('aria-label', toggle.title);
		power.update(status);
		return takeScreenshot(status);
	};
	return { name, element, update };
}

/** @param {Send} send */
function messageCard(send) {
	const text = h('textarea', { rows: 2, required: true, placeholder: 'Back in five minutes' });
	const time = select([['300', '5 minutes'], ['900', '15 minutes'], ['3600', '1 hour'],
		['', 'Until taken down']], '300');
	const style = select([['notice', 'Notice'], ['alert', 'Alert']], 'notice');
	const clear = button('Take it down', () => send('clear-message'), { hidden: true });
	const submit = async () => {
		await send('message', { text: text.value, style: style.value, seconds: Number(time.value) || undefined });
		toast('The message is on the screen.');
	};
	const element = h('section', { class: 'card padded' }, form(submit,
		field('Message', text),
		h('div', { class: 'pair' }, field('For', time), field('Style', style)),
		h('div', { class: 'row' }, submitButton('Show message'), clear)));
	return { element, clear };
}

/** @param {Status} status */
function describeHealth(status) {
	const troubles = troublesOf(status).map(({ title, cause, remedy, link }) => notice('warning',
		h('b', {}, title), cause && h('p', {}, cause),
		h('p', {}, remedy, ' ',
			link && h('a', { href: link }, link.startsWith('#media') ? 'Open Media' : 'Open Show'))));
	const waiting = status.displays[0]?.waiting ?? [];
	return [
		...(troubles.length > 0 ? troubles : [notice('good', h('b', {}, 'Everything is in order'))]),
		waiting.length > 0 && h('details', { class: 'card padded' },
			h('summary', {}, `Not playing now: ${waiting.length} ${waiting.length > 1 ? 'slides' : 'slide'}`),
			h('dl', {}, ...waiting.flatMap(({ slide, cause }) =>
				[h('dt', {}, slide), h('dd', {}, sentence(cause))]))),
	];
}

/** @param {HTMLElement} view */
export async function nowView(view) {
	/** @type {ReturnType<typeof displayCard>[]} */
	let cards = [];
	let described = '';
	const displays = h('div', { class: 'stack' });
	const health = h('div', { class: 'stack health' });
	// On a phone the problems are out of sight, below the screen.
	const count = button('', () => health.scrollIntoView({ block: 'center' }), { class: 'chip alarm', hidden: true });

	/** @type {Send} */
	const send = async (command, members) => {
		await post('command', { command, ...members });
		await refresh();
	};
	const message = messageCard(send);

	/** @param {Status} status */
	function update(status) {
		if (cards.length !== status.displays.length || cards.some((card, i) => card.name !== status.displays[i].name)) {
			cards = status.displays.map(({ name }) => displayCard(name, send));
			fill(displays, ...cards.map((card) => card.element));
		}
		message.clear.hidden = !status.displays.some((display) => display.message);
		const troubles = troublesOf(status);
		count.hidden = troubles.length === 0;
		fill(count, icon('warning'), `${troubles.length} ${troubles.length > 1 ? 'problems' : 'problem'}`);
		const description = JSON.stringify([troubles, status.displays[0]?.waiting]);
		if (description !== described) refill(health, ...describeHealth(status));
		described = description;
		cards.forEach((card, i) => card.update(status.displays[i]));
	}

	async function refresh() {
		try {
			update(await get('status'));
		} catch (error) {
			described = '';
			fill(health, isRefusal(error, 503) ?
				notice('bad', h('b', {}, 'The player is not running'), h('p', {}, sentence(error)),
					h('p', {}, 'It restarts by itself. If this stays, switch the sign off and on.')) :
				notice('bad', sentence(error)));
		}
	}

	async function poll() {
		if (!view.isConnected) return;
		if (!document.hidden) await refresh();
		setTimeout(poll, POLL_MS);
	}

	fill(view, h('header', {}, h('h1', {}, 'Now'), count),
		h('div', { class: 'columns' }, displays, h('div', { class: 'stack' }, health, message.element)));
	await poll();
}
