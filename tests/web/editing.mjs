// The page's ways of changing a file and leaving the rest of it alone.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';

import { formatSheet, parseSheet, setCell } from '../../src/web/page/csv.js';
import { decode, encode, encodingOf } from '../../src/web/page/encoding.js';
import { Edit } from '../../src/web/page/ini.js';
import { joinName, splitName } from '../../src/web/page/names.js';
import { runCases } from './tap.mjs';

const valuesOf = (text) => parseSheet(text).rows.map((row) => row.cells.map((cell) => cell.value));

function anyCsvIsWrittenBackAsItWas() {
	const pieces = ['a', 'é', ',', ';', '\t', '"', '""', '\n', '\r\n', ' ', 'sep=;\n'];
	let seed = 1;
	const random = (count) => (seed = seed * 48271 % 2147483647) % count;
	for (let trial = 0; trial < 5000; trial++) {
		const text = Array.from({ length: random(20) }, () => pieces[random(pieces.length)]).join('');
		assert.equal(formatSheet(parseSheet(text)), text);
	}
}

function cellsAreReadAndQuoted() {
	assert.deepEqual(valuesOf('"a;b",c\n"1\n""2""",\n'), [['a;b', 'c'], ['1\n"2"', '']]);
	assert.deepEqual(valuesOf('a;b\r\n1,5;2,5'), [['a', 'b'], ['1,5', '2,5']]);
	assert.deepEqual(valuesOf('Our teas\na;1,5\nb;2,5'), [['Our teas'], ['a', '1,5'], ['b', '2,5']]);
	assert.deepEqual(valuesOf('a,b\nc; d,e'), [['a', 'b'], ['c; d', 'e']]);
	assert.deepEqual(valuesOf('sep=|\na|b,c\n'), [['a', 'b,c']]);
	assert.deepEqual(valuesOf('a|b\nc|d'), [['a|b'], ['c|d']]);
	const sheet = parseSheet('a\tb\n"1"\t2');
	setCell(sheet, sheet.rows[1], 0, 'x');
	setCell(sheet, sheet.rows[1], 3, '5" nail');
	assert.equal(formatSheet(sheet), 'a\tb\n"x"\t2\t\t"5"" nail"');
}

function encodingsAgreeWithIconv() {
	for (const [name, declared, text] of [
		['utf-8', '', 'crème 🍰'], ['utf-8', 'windows-1252', 'crème'], ['utf-8', '', '\ufeffcrème'],
		['utf-16le', '', '\ufeffcrème 🍰'], ['utf-16be', '', '\ufeffcrème'], ['iso-8859-1', '', 'crème'],
		['windows-1251', 'windows-1251', 'чай'], ['shift_jis', 'shift_jis', 'お茶'],
	]) {
		const convert = (input) => new Uint8Array(execFileSync('iconv', ['-f', 'utf-8', '-t', name], { input }));
		const encoding = encodingOf(convert(text), declared);
		const read = decode(convert(text), encoding);
		assert.equal(read, text.replace('\ufeff', ''));
		assert.deepEqual(encode(`${read}\n${read}`, encoding), convert(`${text}\n${read}`));
	}
	assert.throws(() => encode('чай', { name: 'windows-1252', mark: false }), /has no “ч”/);
	assert.throws(() => decode(Uint8Array.of(97, 0, 98, 0), { name: 'utf-8', mark: false }), /not plain text/);
}

function editsKeepCommentsAndLineEnds() {
	const text = '\ufeff; Top\r\n[slide a]\r\n\tQR : "x ; y"  ; why\r\n\twhen = Mon ; first\r\n\r\n; About b\r\n[slide b]\r\ncolor=red';
	const a = { line: 2, entries: [
		{ key: 'QR', value: 'x ; y', rest: '"x ; y"  ; why', line: 3 }, { key: 'when', value: 'Mon', rest: 'Mon ; first', line: 4 },
	] };
	const b = { line: 7, entries: [{ key: 'color', value: 'red', rest: 'red', line: 8 }] };
	const after = (change) => {
		const edit = new Edit(text);
		change(edit);
		return String(edit);
	};
	assert.equal(after((edit) => edit.set(a, { name: 'qr' }, ['x ; y'])), text);
	assert.equal(after((edit) => edit.set(a, { name: 'qr' }, ['$& z'])), text.replace('"x ; y"', () => '$& z'));
	assert.equal(after((edit) => edit.set(a, { name: 'qr' }, ['"a" ; b'])), text.replace('"x ; y"', '\'"a" ; b\''));
	assert.equal(after((edit) => edit.set(a, { name: 'when' }, [])), text.replace('\twhen = Mon ', ''));
	assert.equal(after((edit) => edit.set(a, { name: 'when' }, ['Mon', 'Tue'])), text.replace('first', 'first\r\n\twhen = Tue'));
	assert.equal(after((edit) => edit.set(b, { name: 'text', whole_line: true }, ['a ; b'])), `${text}\r\ntext = a ; b\r\n`);
	assert.equal(after((edit) => edit.remove(b)), text.slice(0, text.indexOf('\r\n; About')));
	assert.equal(after((edit) => edit.swap(a, b)),
		'\ufeff; Top\r\n; About b\r\n[slide b]\r\ncolor=red\r\n\r\n[slide a]\r\n\tQR : "x ; y"  ; why\r\n\twhen = Mon ; first\r\n');
}

function namesCarryDates() {
	const parts = splitName('Fair_From_2027-01-04-until-2027-01-14.v2.JPG');
	assert.deepEqual(parts, { title: 'Fair.v2', from: '2027-01-04', until: '2027-01-14', extension: '.JPG' });
	assert.equal(joinName({ ...parts, from: '' }), 'Fair.v2 until 2027-01-14.JPG');
	assert.deepEqual(splitName('Sale until 2027_1.4.png'), { title: 'Sale', from: '', until: '2027-01-04', extension: '.png' });
	assert.equal(splitName('therefrom 2027-01-04.png').from, '');
}

runCases([anyCsvIsWrittenBackAsItWas, cellsAreReadAndQuoted, encodingsAgreeWithIconv, editsKeepCommentsAndLineEnds,
	namesCarryDates].map((run) => [run.name, run]));
