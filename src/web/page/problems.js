// Puts the daemon's status into plain words, each problem with its remedy.

import { encodePath } from './api.js';
import { sentence } from './dom.js';
import { baseName } from './names.js';
import { pathInMedia } from './show-file.js';

/** @typedef {{ title: string, cause?: ?string, remedy: string, link?: string }} Trouble */

/** A Raspberry Pi slows itself down from here. */
const HOT_CELSIUS = 80;

/**
 * @param {import('./api.js').DisplayStatus} display
 * @returns {(Trouble | false)[]}
 */
function ofDisplay(display) {
	const which = display.name ? `The screen “${display.name}”` : 'The screen';
	return [
		display.screen === 'absent' && {
			title: `${which} is not connected`,
			cause: display.display_error,
			remedy: 'Check its cable and its power. The show starts by itself once it is back.',
		},
		display.screen !== 'absent' && !!display.display_error && {
			title: `${which} is not set up as the show asks`,
			cause: display.display_error,
			remedy: 'Change its mode under Show, in the settings.',
			link: '#show',
		},
		display.source === 'standby' && {
			title: `${which} has nothing to play`,
			remedy: 'Upload the files that the slides are waiting for, or add a slide.',
			link: '#media',
		},
		display.cec === 'no-answer' && {
			title: `${which} ignores being switched on and off`,
			remedy: 'Turn on HDMI-CEC in the TV’s menu. It may be called Anynet+, Simplink or Bravia Sync.',
		},
	];
}

/**
 * @param {import('./api.js').Status['skipped'][number]} skipped
 * @returns {Trouble}
 */
function ofSkipped({ file, section, cause }) {
	if (!file) {
		return { title: `${section} cannot play`, cause, remedy: 'Change it or remove it.', link: '#show' };
	}
	const isMissing = /no such file|no pictures/.test(cause);
	return {
		title: `“${baseName(file)}” is being skipped`,
		cause: cause.replace(/^(is|has|holds|cannot|lies|ends) /, 'it $&').replace(/; see \S+\(\d\).*/, ''),
		remedy: isMissing ? 'Upload what is missing, or take its slide out of the show.' :
			'Upload a good copy in its place, or delete it.',
		link: `#media/${encodePath((pathInMedia(file) ?? '').replace(/\/?[^/]*$/, ''))}`,
	};
}

/**
 * @param {import('./api.js').Status} status
 * @returns {Trouble[]}
 */
export function troublesOf(status) {
	/** @type {(Trouble | false)[]} */
	const all = [
		...status.displays.flatMap(ofDisplay),
		!!status.config_error && {
			title: 'The show’s file has a mistake, so an earlier show is playing',
			cause: status.config_error,
			remedy: 'Mend the line that is marked, or restore an earlier version.',
			link: '#show/file',
		},
		!!status.usb_error && {
			title: 'The USB stick is not playing',
			cause: status.usb_error,
			remedy: 'Mend it on a computer, or take it out.',
		},
		!!status.under_voltage && {
			title: 'The power supply is too weak',
			remedy: 'Use the board’s official power supply, not a phone charger or the TV’s USB port.',
		},
		(status.temperature_celsius ?? 0) >= HOT_CELSIUS && {
			title: `The sign is hot, at ${Math.round(status.temperature_celsius ?? 0)} °C`,
			remedy: 'Give it more air, keep it out of the sun, or fit a heat sink.',
		},
		!status.clock.trusted && {
			title: 'The sign does not know the time',
			remedy: 'Schedules and clocks wait until it does. Connect it to the internet for a minute.',
		},
		...(status.data ?? []).map(({ name, error }) => !!error && {
			title: `The data “${name}” is not up to date`,
			cause: error,
			remedy: 'Check its file, or its address and the sign’s network.',
			link: '#show',
		}),
		!!status.music?.error && {
			title: `The music “${status.music.name}” is not playing`,
			cause: status.music.error,
			remedy: 'Check its files, and the sound device in the show’s settings.',
			link: '#show',
		},
		...status.skipped.map(ofSkipped),
	];
	return all.flatMap((each) => (each ? [{ ...each, cause: each.cause && sentence(each.cause) }] : []));
}
