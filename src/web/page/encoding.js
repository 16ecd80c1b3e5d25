// Text files go back in the encoding that they came in.

/** @typedef {{ name: string, mark: boolean }} Encoding `mark` is for a byte-order mark. */

/**
 * A byte-order mark decides, and then what the show says of the file, unless its bytes can only be
 * UTF-8. What is left is what Excel and Notepad call ANSI.
 * @param {Uint8Array} bytes
 * @param {string} declared Or empty.
 * @returns {Encoding}
 */
export function encodingOf(bytes, declared) {
	const start = [...bytes.slice(0, 3)].map((byte) => byte.toString(16)).join('');
	const marks = Object.entries({ efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' });
	const marked = marks.find(([mark]) => start.startsWith(mark));
	if (marked) return { name: marked[1], mark: true };

	const name = declared ? new TextDecoder(declared).encoding : 'utf-8';
	const isUtf8 = !new TextDecoder().decode(bytes).includes('\ufffd');
	if (isUtf8 && bytes.some((byte) => byte > 127) && !name.startsWith('utf-16')) return { name: 'utf-8', mark: false };
	return { name: name === 'utf-8' && !isUtf8 ? 'windows-1252' : name, mark: false };
}

/**
 * Browsers only decode the older encodings, so this tries every code of one and two bytes.
 * @param {string} name
 */
function codesOf(name) {
	const decoder = new TextDecoder(name);
	/** @type {Map<string, number[]>} */
	const codes = new Map();
	for (let first = 0; first < 256; first++) {
		const isWhole = decoder.decode(Uint8Array.of(first)) !== '\ufffd';
		for (let second = 0; second < (isWhole ? 1 : 256); second++) {
			const code = isWhole ? [first] : [first, second];
			const character = decoder.decode(Uint8Array.from(code));
			if (!character.includes('\ufffd') && !codes.has(character)) codes.set(character, code);
		}
	}
	return codes;
}

/**
 * @param {string} text
 * @param {Encoding} encoding
 */
export function encode(text, { name, mark }) {
	const whole = (mark ? '\ufeff' : '') + text;
	if (name === 'utf-8') return new TextEncoder().encode(whole);
	if (name.startsWith('utf-16')) {
		const view = new DataView(new ArrayBuffer(2 * whole.length));
		for (let i = 0; i < whole.length; i++) view.setUint16(2 * i, whole.charCodeAt(i), name === 'utf-16le');
		return new Uint8Array(view.buffer);
	}
	const codes = codesOf(name);
	return Uint8Array.from([...whole].flatMap((character) => {
		const code = codes.get(character);
		if (!code) throw new Error(`this file’s encoding, ${name}, has no “${character}”`);
		return code;
	}));
}

/**
 * Refuses a file that could not be written back as it is.
 * @param {Uint8Array} bytes
 * @param {Encoding} encoding
 */
export function decode(bytes, encoding) {
	const text = new TextDecoder(encoding.name).decode(bytes);
	const again = text.includes('\0') ? [] : encode(text, encoding);
	if (again.length !== bytes.length || bytes.some((byte, i) => byte !== again[i]))
		throw new Error(`this file is not plain text in ${encoding.name}, so editing it here would damage it`);
	return text;
}
