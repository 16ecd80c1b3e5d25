// An owner's day in Chromium, against a real daemon. VITRINE_SCREENS names a folder for screenshots.

import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';

import { eventually, runCases, stopChild } from './tap.mjs';
import { Browser, KEYS } from './webdriver.mjs';

const { VITRINE_BUILD: build, VITRINE_SOURCE: source, VITRINE_SCREENS: screens } = process.env;
const PASSWORD = 'correct horse';
const MARKUP = '<img src=x onerror=alert(1)>';
const SIZES = { phone: [390, 844], desktop: [1360, 860] };
const SHOW = `; The café's window
[system]
clock = trust

[defaults]
duration = 1h ; long, so that only commands move on
transition = cut

; The first thing that people see
[slide welcome]
  Color = #0f3640   ; our green
  text = Welcome to the café

[slide hours]
color = #5a2a1a
text-file = media/hours.txt
`;
const MENU = 'Item;Price;Note\r\n"Café crème";3,50 €;"with milk; or without"\r\nTea;2,80 €;\r\n';

const browser = new Browser();
const children = [];
let folder = '';
let size = '';

const read = (path) => fs.readFileSync(path, 'utf8');
const show = () => read('show.ini');
const status = () => JSON.parse(execFileSync(`${build}/vitrine`, ['status', '--socket', 'socket', '--json'], { stdio: 'pipe' }));
const inAnsi = (input) => execFileSync('iconv', ['-f', 'utf-8', '-t', 'windows-1252'], { input });

async function startPrograms() {
	folder = fs.realpathSync(fs.mkdtempSync(`${tmpdir()}/vitrine-`));
	process.chdir(folder);
	fs.mkdirSync('media');
	fs.writeFileSync('show.ini', SHOW);
	fs.writeFileSync('media/hours.txt', 'Monday to Friday\t8–18\r\nSaturday\t9–14\r\n');
	fs.writeFileSync('media/menu.csv', inAnsi(MENU));
	execFileSync(`${build}/vitrine-web`, ['--state-dir', 'web', '--set-password'], { input: PASSWORD });
	children.push(spawn(`${build}/vitrine`, ['run', 'show.ini', '--socket', 'socket', '--state-dir', 'state',
		'--output', 'headless', '--size', screens ? '960x540' : '320x180', '--threads', '1'], { stdio: 'ignore' }));
	children.push(spawn(`${build}/vitrine-web`, ['--listen', '127.0.0.1:0', '--config', 'show.ini', '--media', 'media',
		'--socket', 'socket', '--state-dir', 'web', '--eager-previews']));
	let said = '';
	children[1].stderr.on('data', (bytes) => (said += bytes));
	await eventually(() => status().slide);
	return (await eventually(() => said.match(/listening on (\S+)\n/)))[1];
}

function resize(name) {
	size = name;
	const [width, height] = SIZES[name];
	return browser.devtools('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: 1, mobile: false });
}

/** Holds the screen to what every one must meet, at both sizes. */
async function inspect(name) {
	const usual = size;
	for (const each of Object.keys(SIZES)) {
		await resize(each);
		const faults = await browser.run(() => {
			const visible = [...document.querySelectorAll('a, button, input, select, textarea')]
				.filter((control) => control.checkVisibility());
			const isNamed = (control) => control.ariaLabel || control.labels?.length || control.innerText?.trim();
			const scrollers = [document.documentElement, ...document.querySelectorAll('dialog')];
			return [...visible.filter((control) => !isNamed(control)).map((control) => `no name: ${control.outerHTML}`),
				...scrollers.filter((box) => box.scrollWidth > box.clientWidth).map((box) => `too wide: ${box.tagName}`)];
		});
		if (screens) {
			await new Promise((resolve) => setTimeout(resolve, 2000));
			await browser.screenshot(`${screens}/${name}-${each}.png`);
		}
		assert.deepEqual(faults, []);
	}
	await resize(usual);
}

const picturesAre = (selector, count) => eventually(async () => count <= await browser.run((all) =>
	[...document.querySelectorAll(all)].filter((image) => image.naturalWidth > 0).length, `${selector} img`));

const previewColour = () => browser.run(() => {
	const context = new OffscreenCanvas(1, 1).getContext('2d');
	context.drawImage(document.querySelector('.preview img'), -4, -4);
	return [...context.getImageData(0, 0, 1, 1).data].slice(0, 3).map((level) => Math.round(level / 255)).join('');
});

async function logsIn() {
	await inspect('login');
	await browser.type('The sign’s password', `wrong${KEYS.enter}`);
	await browser.sees('That is not the password');
	await browser.press(PASSWORD + KEYS.enter);
	await browser.sees('Everything is in order');
}

async function steersTheSign() {
	await picturesAre('.screen', 1);
	await inspect('now');
	await browser.click('Next slide');
	await eventually(() => status().slide === 'hours');
	await browser.click('Pause');
	await eventually(() => status().paused);
	await browser.click('Resume');
	await browser.type('Message', MARKUP);
	await browser.click('Show message');
	await eventually(() => status().message && !status().paused);
	await browser.click('Take it down');
	await browser.click('Off');
	await eventually(() => status().screen === 'off' && !status().message);
	await browser.click('Scheduled');
	await browser.type('Brightness', KEYS.left);
	await eventually(() => status().screen === 'on' && status().brightness_override === 95);
	await browser.click('Reset');
	await eventually(() => status().brightness_override === null);
}

async function uploadsAndPlaysPhotos() {
	await browser.click('Media');
	await browser.click('New folder');
	await browser.type('Name', `posters${KEYS.enter}`);
	await browser.click('posters');
	await browser.sees('Nothing here yet');
	await inspect('media-empty');
	const photos = `${source}/etc/examples/photos`;
	fs.copyFileSync(`${photos}/lighthouse.svg`, `${MARKUP}.svg`);
	await browser.choose([`${photos}/lake.svg`, `${photos}/dunes.svg`, `${folder}/${MARKUP}.svg`]);
	await browser.sees('Uploaded 3 files');
	assert.equal(read('media/posters/lake.svg'), read(`${photos}/lake.svg`));
	await picturesAre('.tiles', 3);
	await browser.sees(MARKUP);
	await inspect('media');
	await browser.click('Play this folder');
	await eventually(() => status().slides.includes('posters'));
	assert.equal(show(), `${SHOW}\n[slide posters]\nimage = media/posters\nfill = blur\ndated = yes\n`);
}

async function datesRenamesAndDeletes() {
	await browser.click('lake.svg');
	await browser.replace('Name', 'Summer fair');
	await browser.type('Last day', '07142099');
	await inspect('media-details');
	await browser.click('Save');
	await browser.sees('Until Jul 14, 2099');
	assert(fs.existsSync('media/posters/Summer fair until 2099-07-14.svg'));

	await browser.click('dunes.svg');
	await browser.click('Delete');
	await eventually(() => !fs.existsSync('media/posters/dunes.svg'));
	await browser.click('Undo');
	await eventually(() => fs.existsSync('media/posters/dunes.svg'));

	await browser.click('Media');
	await browser.click('Change the folder posters');
	await browser.replace('Name', `offers${KEYS.enter}`);
	await eventually(() => show().includes('image = media/offers\n'));
	await inspect('media-top');
}

async function editsPricesInTheirOwnFormat() {
	await browser.click('Words and prices');
	await browser.sees('menu.csv');
	await inspect('words');
	await browser.click('menu.csv');
	await browser.replace('Price, row 2', '2,90 €');
	await browser.click('Add a row');
	await browser.press(`Crêpe; "sweet"${KEYS.tab}4,00 €`);
	await inspect('words-grid');
	await browser.click('Save');
	const expected = inAnsi(`${MENU.replace('2,80', '2,90')}"Crêpe; ""sweet""";4,00 €;\r\n`);
	await eventually(() => fs.readFileSync('media/menu.csv').equals(expected));

	await browser.click('Words and prices');
	await browser.click('hours.txt');
	await browser.type('Text', 'Sunday');
	fs.writeFileSync('media/hours.txt', 'Closed for the holidays');
	await browser.click('Save');
	await browser.sees('Somebody else has changed this file');
	await inspect('words-text');
	assert.equal(read('media/hours.txt'), 'Closed for the holidays');
	await browser.click('Replace it with mine');
	await eventually(() => read('media/hours.txt') === 'Monday to Friday\t8–18\r\nSaturday\t9–14\r\nSunday');
}

async function formsKeepCommentsAndRefuseMistakes() {
	await resize('desktop');
	await browser.click('Show');
	await picturesAre('.list', 3);
	await picturesAre('.preview', 1);
	await inspect('show');
	const before = show();
	await browser.click('welcome');
	await browser.replace('Color', '#123456');
	await browser.type('Duration', 'soon');
	await browser.sees('\'soon\'');
	await browser.click('Save');
	await browser.sees('was not saved');
	assert.equal(show(), before);
	await browser.replace('Duration', '2h');
	await browser.click('Choose times');
	await browser.click('Sun');
	await browser.type('From', '0900AM');
	await inspect('show-schedule');
	await browser.click('Add these times');
	await picturesAre('dialog .preview', 1);
	await inspect('show-form');

	fs.appendFileSync('show.ini', '\n; somebody else was here\n');
	await browser.click('Save');
	await browser.sees('Somebody else has just changed the show');
	await browser.click('Save');
	await eventually(() => show().includes('2h'));
	assert.equal(show(), `${before.replace('#0f3640', '#123456').replace('the café\n',
		'the café\n  when = Mon-Sat 09:00-24:00\n  duration = 2h\n')}\n; somebody else was here\n`);
}

async function addsAnEffectFromItsPicture() {
	await browser.click('Add a slide');
	await inspect('show-add');
	await browser.click('Effect');
	await picturesAre('dialog .tiles', screens ? 12 : 1);
	await inspect('show-effects');
	await browser.click('Plasma');
	await browser.type('Text', 'Sale; 50% # off');
	await browser.click('More settings');
	await browser.type('Speed', '0.5');
	await browser.click('Save');
	await eventually(() => status().slides.includes('plasma'));
	assert(show().endsWith('\n\n[slide plasma]\neffect = plasma\ntext = Sale; 50% # off\nspeed = 0.5\n'), show());
}

async function worksByKeyboardAlone() {
	await browser.sees('Effect: plasma');
	await browser.tabTo('Move welcome later');
	await browser.press(KEYS.enter);
	await eventually(() => status().slides[1] === 'welcome');
	await eventually(() => browser.run(() => document.querySelector('.list b').innerText === 'hours'));
	await browser.press(KEYS.enter);
	await eventually(() => status().slides[2] === 'welcome');
	assert.match(show(), /^; The café's window\n[^]*\[slide posters][^]*people see\n\[slide welcome]/);

	await eventually(() => browser.run(() => document.querySelectorAll('.list b')[2].innerText === 'welcome'));
	await browser.tabTo('plasma');
	await browser.press(KEYS.enter);
	await browser.tabTo('Remove');
	await browser.press(' ');
	await eventually(() => !show().includes('plasma'));
	await browser.tabTo('Now');
	await browser.press(KEYS.enter);
	await browser.tabTo('Pause');
	await browser.press(KEYS.enter);
	await eventually(() => status().paused);
}

async function marksTheFilesProblemsAndPreviewsADate() {
	await browser.click('Show');
	await browser.click('File');
	const before = show();
	const text = '[slide usual]\ncolor = blue\n[slide feast]\ncolor = red\n[playlist feast]\nslides = feast\nwhen = 2099-12-25';
	await browser.replace('The show’s file', `${text}\nordr = listed`);
	await browser.sees('Line 8');
	assert.equal(await browser.run(() => document.querySelector('.gutter .error').innerText), '8');
	await inspect('show-file');
	await browser.click('Save');
	await browser.sees('was not saved');
	assert.equal(show(), before);
	await browser.replace('The show’s file', text);
	await browser.click('Save');
	await browser.sees('Saved.');

	await browser.click('Slides');
	await eventually(async () => await previewColour() === '001');
	await browser.type('Preview for', `12252099${KEYS.tab}1000AM`);
	await eventually(async () => await previewColour() === '100');
	await inspect('show-playlists');

	await browser.click('Versions');
	await browser.sees('Version 1');
	await inspect('show-versions');
	await browser.click(await browser.run(() => document.querySelector('.list b').innerText));
	await browser.sees('Restoring it');
	await inspect('show-version');
	await browser.click('Restore');
	await eventually(() => show() === before);
}

async function aFirstShowTakesThePlaceOfTheDefaultOne() {
	await resize('phone');
	fs.copyFileSync(`${source}/etc/vitrine.ini`, 'show.ini');
	await browser.click('Slides');
	await picturesAre('.list', screens ? 4 : 1);
	await inspect('show-built-in');

	await browser.click('Media');
	const link = { offline: false, latency: 0, downloadThroughput: -1 };
	await browser.devtools('Network.enable', {});
	await browser.devtools('Network.emulateNetworkConditions', { ...link, uploadThroughput: 2e5 });
	fs.writeFileSync('film.mp4', Buffer.alloc(5e7));
	await browser.choose([`${folder}/film.mp4`]);
	await eventually(() => browser.run(() => document.querySelector('progress').value > 0));
	await inspect('media-uploading');
	await browser.click('Cancel');
	await browser.devtools('Network.emulateNetworkConditions', { ...link, uploadThroughput: -1 });

	await browser.choose([`${source}/etc/examples/photos/lake.svg`]);
	await browser.sees('Uploaded 1 file');
	await browser.click('Play this folder');
	await eventually(() => show() === '[slide pictures]\nimage = media\nfill = blur\ndated = yes\n');
	assert(!fs.existsSync('media/film.mp4'));
}

async function everyKindOfSectionHasAForm() {
	await browser.click('Words and prices');
	await browser.click('menu.csv');
	await browser.click('Add to the show');
	await eventually(() => show().endsWith('[slide menu]\ntable = media/menu.csv\nencoding = windows-1252\n'));

	await browser.click('Show');
	await browser.click('Add playlist');
	await browser.replace('Name', 'lunch');
	await browser.type('Slides', 'menu');
	await browser.type('When', '11:00-14:00');
	await browser.click('Save');
	await browser.sees('In no playlist');
	await browser.click('Add layer');
	await browser.click('Text');
	await browser.type('Text', '{{time} is a field');
	await browser.type('Area', 'top');
	await browser.click('Save');
	await eventually(() => browser.run(() => document.querySelector('.parts').innerText.includes('Text')));
	await browser.click('Screen');
	await eventually(() => browser.run(() => document.querySelector('dialog[open] h2')?.textContent === 'Screen'));
	await browser.click('Close');
	await browser.click('System');
	await browser.type('Timezone', 'Europe/Paris');
	await inspect('show-system');
	await browser.click('Save');
	await eventually(() => show().endsWith('[playlist lunch]\nslides = menu\nwhen = 11:00-14:00\n\n' +
		'[layer Text]\ntext = {{time} is a field\narea = top\n\n[system]\ntimezone = Europe/Paris\n'));

	await browser.click('menu');
	await picturesAre('dialog .preview', 1);
	await inspect('show-table');
	await browser.click('Remove');
	await eventually(() => !/menu|lunch/.test(show()));
}

async function explainsProblems() {
	fs.writeFileSync('media/offers/broken.jpg', 'not a picture');
	fs.writeFileSync('show.ini', '[system]\nclock = trust\n[slide a]\nimage = media/offers/broken.jpg\n[slide b]\ncolor = navy\n');
	execFileSync(`${build}/vitrine`, ['reload', '--socket', 'socket']);
	await browser.click('Now');
	await browser.sees('“broken.jpg” is being skipped');
	await browser.devtools('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value: 'dark' }] });
	await inspect('now-problems');
	children[0].kill();
	await browser.sees('The player is not running');
}

async function nothingWasThrownOrBlocked() {
	const log = await browser.call('/se/log', { type: 'browser' });
	assert(log.some((entry) => entry.source === 'network'), 'the log lacks even the refusals');
	assert.deepEqual(log.filter((entry) => entry.source !== 'network'), []);
	await browser.click('Log out');
	await browser.sees('The sign’s password');
}

async function main() {
	try {
		const url = await startPrograms();
		await browser.start(`${folder}/profile`);
		await resize('phone');
		// Toasts stay until the next one, so that a busy machine cannot miss them.
		await browser.devtools('Page.addScriptToEvaluateOnNewDocument', {
			source: '{ const real = setTimeout; setTimeout = (action, ms) => (ms >= 4000 ? 0 : real(action, ms)); }',
		});
		await browser.call('/url', { url });
		await browser.sees('Log in');
		const cases = [logsIn, steersTheSign, uploadsAndPlaysPhotos, datesRenamesAndDeletes, editsPricesInTheirOwnFormat,
			formsKeepCommentsAndRefuseMistakes, addsAnEffectFromItsPicture, worksByKeyboardAlone,
			marksTheFilesProblemsAndPreviewsADate, aFirstShowTakesThePlaceOfTheDefaultOne,
			everyKindOfSectionHasAForm, explainsProblems, nothingWasThrownOrBlocked];
		await runCases(cases.map((run) => [run.name, run]), async (name) => {
			if (screens) await browser.screenshot(`${screens}/failed-${name}.png`);
			await browser.press(KEYS.escape + KEYS.escape);
		});
	} finally {
		if (browser.driver) await browser.stop();
		await Promise.all(children.map(stopChild));
		fs.rmSync(folder, { recursive: true });
	}
}

if (spawnSync('chromedriver', ['--version']).error) console.log('1..1\nok 1 - browser # SKIP there is no chromedriver');
else main();
