// As much of WebDriver as the tests need. Elements are found as a user finds them, by their labels.

import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';

import { eventually, stopChild } from './tap.mjs';

export const KEYS = { tab: '\ue004', enter: '\ue007', escape: '\ue00c', left: '\ue012', all: '\ue009a\ue000' };

/* This runs in the page. */
function findByLabel(label, selector) {
	const scope = [...document.querySelectorAll('dialog[open]')].pop() ?? document;
	const labelsOf = (element) => [element.getAttribute('aria-label'), element.innerText,
		element.querySelector('b, .name')?.innerText, ...[...element.labels ?? []].map((each) => each.innerText)];
	const found = [...scope.querySelectorAll(selector)].find((element) => element.checkVisibility() &&
		!element.hasAttribute('aria-busy') && labelsOf(element).some((each) => each?.split('\n')[0].trim() === label));
	found?.scrollIntoView({ block: 'center' });
	return found;
}

export class Browser {
	/** ChromeDriver takes a port that is free in IPv6, and exits if that one is in use in IPv4. */
	async startDriver() {
		for (let attempt = 0; attempt < 20; attempt++) {
			let said = '';
			this.driver = spawn('chromedriver', ['--port=0'], { stdio: ['ignore', 'pipe', 'inherit'] });
			this.driver.stdout.on('data', (bytes) => (said += bytes));
			const findPort = () => said.match(/successfully on port (\d+)\./)?.[1];
			await eventually(() => findPort() || this.driver.exitCode !== null);
			if (findPort()) return findPort();
		}
		throw new Error('chromedriver does not start');
	}

	async start(profile) {
		this.url = `http://127.0.0.1:${await this.startDriver()}/session`;
		const args = ['--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--no-proxy-server',
			'--disable-background-networking', '--disable-component-update', '--disable-sync', '--lang=en-US',
			'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', `--user-data-dir=${profile}`,
			'--disable-dev-shm-usage', '--hide-scrollbars',
			// Over a pipe, Chromium needs no port, and ends when its driver does.
			'--remote-debugging-pipe', ...process.getuid() === 0 ? ['--no-sandbox'] : []];
		const alwaysMatch = { 'goog:chromeOptions': { args }, 'goog:loggingPrefs': { browser: 'SEVERE' } };
		this.url += `/${(await this.call('', { capabilities: { alwaysMatch } })).sessionId}`;
	}

	async stop() {
		await fetch(this.url, { method: 'DELETE' }).catch(() => {});
		await stopChild(this.driver);
	}

	async call(path, body) {
		const { value } = await (await fetch(this.url + path, body && { method: 'POST', body: JSON.stringify(body) })).json();
		if (value?.error) throw new Error(value.message);
		return value;
	}

	run(action, ...args) {
		return this.call('/execute/sync', { script: `return (${action})(...arguments)`, args });
	}

	devtools(cmd, params) {
		return this.call('/goog/cdp/execute', { cmd, params });
	}

	async on(label, selector, action, body) {
		await eventually(async () => {
			const element = await this.run(findByLabel, label, selector);
			if (!element) throw new Error(`there is no “${label}”`);
			await this.call(`/element/${Object.values(element)[0]}/${action}`, body);
			return true;
		});
	}

	click(label) {
		return this.on(label, 'button, a, summary, input', 'click', {});
	}

	type(label, text) {
		return this.on(label, 'input, textarea, select', 'value', { text });
	}

	replace(label, text) {
		return this.type(label, KEYS.all + text);
	}

	async choose(files) {
		const element = await eventually(() => this.run(() => document.querySelector('[type=file]')));
		await this.call(`/element/${Object.values(element)[0]}/value`, { text: files.join('\n') });
	}

	press(keys) {
		const actions = [...keys].flatMap((value) => [{ type: 'keyDown', value }, { type: 'keyUp', value }]);
		return this.call('/actions', { actions: [{ type: 'key', id: 'keys', actions }] });
	}

	/** Presses Tab until the focus is on that control. */
	async tabTo(label) {
		const selector = 'button, a, input, textarea';
		await eventually(() => this.run(findByLabel, label, selector));
		for (let presses = 0; presses < 100; presses++) {
			const wanted = await this.run(findByLabel, label, selector);
			if (await this.run((element) => element === document.activeElement, wanted)) return;
			await this.press(KEYS.tab);
		}
		throw new Error(`the Tab key never reaches “${label}”`);
	}

	sees(text) {
		return eventually(async () => {
			const all = await this.run(() => document.body.innerText);
			if (!all.includes(text)) throw new Error(`“${text}” is not in: ${JSON.stringify(all)}`);
			return true;
		});
	}

	async screenshot(path) {
		writeFileSync(path, Buffer.from(await this.call('/screenshot'), 'base64'));
	}
}
