// The order of slides, and how files of the media folder become slides.

import { Edit, canonical, sameName, sectionsOf, splitNames, valueOf } from './ini.js';
import { baseName, freeName, splitName } from './names.js';
import { isUnder, pathInMedia, pathInShow } from './show-file.js';

/** @typedef {import('./ini.js').Section} Section */
/** @typedef {import('./show-file.js').Checked} Checked */
/** @typedef {{ playlist?: Section, slides: Section[] }} Group Without a playlist, those in none. */

const SLIDES = { name: 'slides' };

/** @param {Section} playlist */
function namesIn(playlist) {
	return splitNames(valueOf(playlist, 'slides'));
}

/**
 * @param {Checked} show
 * @returns {Group[]}
 */
export function groupsOf({ sections }) {
	const slides = sectionsOf(sections, 'slide');
	const listed = sectionsOf(sections, 'playlist').map((playlist) => ({
		playlist,
		slides: namesIn(playlist).flatMap((name) => slides.filter((slide) => sameName(slide.name, name))),
	}));
	const others = slides.filter((slide) => !listed.some((group) => group.slides.includes(slide)));
	return others.length > 0 || listed.length === 0 ? [...listed, { slides: others }] : listed;
}

/**
 * The playlist that plays on the screen when no other does, if there is one.
 * @param {Checked} show
 */
export function usualPlaylist({ sections }) {
	const inZones = sectionsOf(sections, 'layer').flatMap((layer) => splitNames(valueOf(layer, 'playlist')));
	return sectionsOf(sections, 'playlist').find((playlist) =>
		!valueOf(playlist, 'when') && !inZones.some((name) => sameName(name, playlist.name)));
}

/**
 * @param {Edit} edit
 * @param {Section} playlist
 * @param {string} name
 */
export function appendToPlaylist(edit, playlist, name) {
	edit.set(playlist, SLIDES, [[...namesIn(playlist), name].join(', ')]);
}

/**
 * Changes the places of two slides of a group.
 * @param {Checked} show
 * @param {Group} group
 * @param {number} from
 * @param {number} to
 */
export function withSlideMoved(show, { playlist, slides }, from, to) {
	const edit = new Edit(show.text);
	const names = slides.map((slide) => slide.name);
	[names[from], names[to]] = [names[to], names[from]];
	if (playlist) edit.set(playlist, SLIDES, [names.join(', ')]);
	else edit.swap(slides[from], slides[to]);
	return String(edit);
}

/**
 * Removes a section, and its name from the lists that have it. A playlist that is left empty goes too.
 * @param {Checked} show
 * @param {Section} gone
 */
export function withoutSection(show, gone) {
	const edit = new Edit(show.text);
	/** @type {Record<string, string[]>} */
	const listsOf = { slide: ['slides', 'standby'], layer: ['layers'], playlist: ['playlists'], object: ['objects'] };
	for (const section of show.sections) {
		for (const name of listsOf[canonical(gone.word)] ?? []) {
			const [, plus, list] = valueOf(section, name).match(/^(\+?)(.*)$/) ?? [];
			const kept = splitNames(list).filter((each) => !sameName(each, gone.name));
			if (kept.length === splitNames(list).length) continue;
			if (kept.length === 0 && name === 'slides') edit.remove(section);
			else edit.set(section, { name }, kept.length > 0 ? [plus + kept.join(', ')] : []);
		}
	}
	edit.remove(gone);
	return String(edit);
}

/**
 * A name for a new section that needs no quotes, in its heading or in a list.
 * @param {Checked} show
 * @param {string} word
 * @param {string} wanted
 */
export function newSectionName(show, word, wanted) {
	const plain = wanted.replace(/[[\],;#"'“”‘’„+{}]/g, '').replace(/\s+/g, ' ').trim().slice(0, 40).trim();
	return freeName(plain || word, sectionsOf(show.sections, word).map((section) => section.name));
}

/**
 * The sections whose `image` takes in that path.
 * @param {Checked} show
 * @param {string} path
 */
function sectionsPlaying(show, path) {
	return show.sections.filter((section) => {
		const image = valueOf(section, 'image');
		const folder = image ? pathInMedia(image.replace(/[^/]*[*?[].*$/, '')) : null;
		return folder !== null && isUnder(path, folder);
	});
}

/**
 * @param {Checked} show
 * @param {string} path
 * @param {import('./api.js').Entry['kind']} kind
 */
export function isInShow(show, path, kind) {
	const playsWithFolder = ['folder', 'picture', 'video'].includes(kind);
	return (playsWithFolder && sectionsPlaying(show, path).length > 0) || show.sections.some((section) =>
		section.entries.some((entry) => pathInMedia(entry.value) === path));
}

/**
 * Adds a slide for a file or folder. It takes the place of the default show.
 * @param {Checked} show
 * @param {string} path
 * @param {import('./api.js').Entry['kind']} kind
 */
export function withMedia(show, path, kind, encoding = 'utf-8') {
	/** @type {Record<string, string>} */
	const sources = { video: 'video', model: 'model', text: 'text-file', table: 'table' };
	const source = sources[kind] ?? 'image';
	const extras = source === 'image' ? [['fill', 'blur'], ['dated', 'yes']] :
		encoding === 'utf-8' ? [] : [['encoding', encoding.replace(/^utf-16.*/, 'utf-16')]];
	const name = newSectionName(show, 'slide', splitName(baseName(path), kind === 'folder').title || 'pictures');
	const edit = new Edit(show.built_in ? '' : show.text);
	edit.add('slide', name, [[source, pathInShow(path)], ...extras].map(([key, value]) => [{ name: key }, [value]]));
	const playlist = !show.built_in && usualPlaylist(show);
	if (playlist) appendToPlaylist(edit, playlist, name);
	return String(edit);
}

/**
 * Follows a file or folder to its new name, and obeys any dates in that.
 * @param {Checked} show
 * @param {string} from
 * @param {string} to
 * @param {boolean} hasDates
 * @param {Set<string>} fileKeys The keys that may name a file.
 */
export function withMediaRenamed(show, from, to, hasDates, fileKeys) {
	const edit = new Edit(show.text);
	const defaults = sectionsOf(show.sections, 'defaults')[0];
	const playing = sectionsPlaying(show, to);
	for (const section of show.sections) {
		for (const { key, value } of section.entries) {
			const path = fileKeys.has(canonical(key)) ? pathInMedia(value) : null;
			if (path === null || !isUnder(path, from)) continue;
			edit.set(section, { name: canonical(key) }, [pathInShow(to + path.slice(from.length))]);
			if (canonical(key) === 'image') playing.push(section);
		}
	}
	for (const section of hasDates ? new Set(playing) : []) {
		const inherited = canonical(section.word) === 'slide' ? valueOf(defaults, 'dated') : '';
		if (!/^(yes|true|on|1)$/i.test(valueOf(section, 'dated') || inherited))
			edit.set(section, { name: 'dated' }, ['yes']);
	}
	return String(edit);
}
