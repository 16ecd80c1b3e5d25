/** Outlines on a grid of 24. */
const paths = {
	screen: 'M3 5h18v12H3zM9 21h6M12 17v4',
	picture: 'M4 4h16v16H4zM4 17l5-5 4 4 2-2 5 5M15 8.5h.01',
	text: 'M5 6h14M5 12h14M5 18h8',
	table: 'M4 5h16v14H4zM4 10h16M4 14.5h16M14 5v14',
	slides: 'M3 9h14v11H3zM7 5h14v11',
	video: 'M3 6h13v12H3zM16 10l5-3v10l-5-3',
	model: 'M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9',
	effect: 'M11 4l2 6 6 2-6 2-2 6-2-6-6-2 6-2zM19 3v4M17 5h4',
	folder: 'M3 5h6l2 3h10v11H3z',
	'new-folder': 'M3 5h6l2 3h10v11H3zM12 11v5M9.5 13.5h5',
	code: 'M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h3v3h3v3h-6z',
	other: 'M6 3h8l4 4v14H6zM14 3v4h4',
	previous: 'M18 5v14L8 12zM5 5v14',
	next: 'M6 5v14l10-7zM19 5v14',
	pause: 'M8 5v14M16 5v14',
	play: 'M7 4.5v15L19 12z',
	up: 'M6 15l6-6 6 6',
	down: 'M6 9l6 6 6-6',
	add: 'M12 5v14M5 12h14',
	close: 'M6 6l12 12M18 6L6 18',
	upload: 'M12 16V4M7 9l5-5 5 5M4 16v4h16v-4',
	download: 'M12 4v12M7 11l5 5 5-5M4 16v4h16v-4',
	trash: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
	good: 'M5 12.5l4.5 4.5L19 7',
	warning: 'M12 4l9 16H3zM12 10v4M12 17h.01',
	leave: 'M10 4H5v16h5M15 8l4 4-4 4M9 12h10',
};

/** @typedef {keyof typeof paths} IconName */

/** @param {IconName} name */
export function icon(name) {
	const namespace = 'http://www.w3.org/2000/svg';
	const svg = document.createElementNS(namespace, 'svg');
	svg.setAttribute('viewBox', '0 0 24 24');
	svg.setAttribute('aria-hidden', 'true');
	svg.classList.add('icon');
	svg.appendChild(document.createElementNS(namespace, 'path')).setAttribute('d', paths[name]);
	return svg;
}
