// Requests to vitrine-web, which its manual page describes.

/**
 * @typedef {object} Site
 * @property {string} host
 * @property {string} media_folder
 * @property {string} show_folder
 *
 * @typedef {object} DisplayStatus
 * @property {?string} name
 * @property {'on' | 'off' | 'absent'} screen
 * @property {?{ connector: string, width: number, height: number, rotate: number }} display
 * @property {?string} display_error
 * @property {?string} cec
 * @property {?string} slide
 * @property {?string} file
 * @property {?string} source
 * @property {{ slide: string, cause: string }[]} waiting
 * @property {number} slide_starts
 * @property {number} frames
 * @property {boolean} paused
 * @property {boolean} message
 * @property {?string} screen_override
 * @property {?string} off_cause
 * @property {number} brightness
 * @property {?number} brightness_override
 *
 * @typedef {object} Status
 * @property {DisplayStatus[]} displays
 * @property {?string} config_error
 * @property {?string} usb_error
 * @property {{ file?: string, section?: string, cause: string }[]} skipped
 * @property {{ name: string, error: ?string }[]} [data]
 * @property {?{ name: string, error: ?string }} [music]
 * @property {{ trusted: boolean, time: string }} clock
 * @property {?number} temperature_celsius
 * @property {?boolean} under_voltage
 *
 * @typedef {object} Entry
 * @property {string} name
 * @property {'folder' | 'picture' | 'video' | 'model' | 'text' | 'table' | 'other'} kind
 * @property {number} size
 * @property {number} modified
 * @property {?string} remedy
 *
 * @typedef {{ entries: Entry[], free_bytes: number }} Listing
 * @typedef {{ line: ?number, severity: 'error' | 'warning', message: string }} Problem
 */

export class Refusal extends Error {
	/**
	 * @param {number} status
	 * @param {{ error?: string, problems?: Problem[] }} body
	 */
	constructor(status, { error = `the sign answered with error ${status}`, problems = [] }) {
		const first = problems.find((problem) => problem.severity === 'error');
		super(first ? `${error}: ${first.message}` : error);
		this.status = status;
		this.problems = problems;
	}
}

export const UNREACHABLE = 'the sign does not answer; check that it is on, and on this network';

/** Set by the page's start, to ask for the password. Requests wait for it, so no edit is lost. */
export const login = { ask: async () => {} };

/** @type {Site} */
export const site = { host: '', media_folder: '', show_folder: '' };

/**
 * @param {string} method
 * @param {string} path
 * @param {BodyInit} [body]
 * @param {Record<string, string>} headers
 * @returns {Promise<Response>}
 */
export async function request(method, path, body, headers = {}) {
	const options = { method, body, headers: { ...headers, 'X-Requested-With': 'fetch' } };
	const response = await fetch(`api/${path}`, options).catch(() => {
		throw new Error(UNREACHABLE);
	});
	if (response.status === 401 && path !== 'login') {
		await login.ask();
		return request(method, path, body, headers);
	}
	if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => ({})));
	return response;
}

/** @param {string} path */
export async function get(path) {
	return (await request('GET', path)).json();
}

/**
 * @param {string} path
 * @param {object} body
 */
export async function post(path, body) {
	return (await request('POST', path, JSON.stringify(body))).json();
}

/**
 * @param {unknown} error
 * @param {number} status
 */
export function isRefusal(error, status) {
	return error instanceof Refusal && error.status === status;
}

/** @param {string} path Below the media folder. */
export function encodePath(path) {
	return path.split('/').map(encodeURIComponent).join('/');
}

/**
 * Folders first, and then in the order in which the files play.
 * @param {string} folder
 * @returns {Promise<Listing>}
 */
export async function listFolder(folder) {
	/** @type {Listing} */
	const listing = await get(`media/${encodePath(folder)}`);
	const { compare } = new Intl.Collator(undefined, { numeric: true });
	listing.entries.sort((a, b) =>
		Number(b.kind === 'folder') - Number(a.kind === 'folder') || compare(a.name, b.name));
	return listing;
}

/**
 * What the media folder holds, with paths for names. A huge one is searched only near its top.
 * @returns {Promise<Entry[]>}
 */
export async function listAll() {
	const folders = [''];
	const found = [];
	for (let i = 0; i < folders.length && i < 200; i++) {
		const listing = await listFolder(folders[i]).catch(() => ({ entries: [] }));
		for (const entry of listing.entries) {
			found.push({ ...entry, name: folders[i] + entry.name });
			if (entry.kind === 'folder') folders.push(`${folders[i]}${entry.name}/`);
		}
	}
	return found;
}
