# shellcheck shell=bash
# A QEMU machine, and the means to drive it. Its files are in $work. A PC has two graphics cards,
# and an Arm machine only the second, and a sound card that writes sound.wav. That has no mixer,
# since one would start muted.

work=$(mktemp -d)
patience=${patience:-60}
PATH=$PATH:/usr/sbin

# start_machine IMAGE MEGABYTES [KERNEL_OPTION...]
# The folder $work/payload becomes its second disk. $disk stands in for the image's own, and $nic is
# QEMU's option for a network.
start_machine() {
	local kernel_options=(root=/dev/vda rw quiet mitigations=off "${@:3}") qemu
	if [[ ${1##*/} == *-amd64-* ]]; then
		qemu=(qemu-system-x86_64 -cpu max -vga none -device 'bochs-display,id=bochs,xres=640,yres=480')
		kernel_options+=(console=ttyS0 modprobe.blacklist=virtio_gpu)
	else
		qemu=(qemu-system-aarch64 -machine virt -cpu cortex-a53 -device intel-hda
			-audiodev "wav,id=sound,path=$work/sound.wav,out.frequency=48000"
			-device 'hda-output,audiodev=sound,mixer=false')
		kernel_options+=(console=ttyAMA0)
	fi
	mke2fs -q -t ext4 -d "$work/payload" "$work/payload.img" 1G >/dev/null
	mkfifo "$work"/{shell.in,monitor.in,monitor.out}
	# QEMU drops what a console writes to a full pipe, so the shell's output goes through a file.
	: >"$work/shell.out"
	"${qemu[@]}" -accel tcg -smp 2 -m "$2" -nic "${nic:-none}" -display none \
		-device virtio-gpu-pci,id=virtio,xres=800,yres=600 -device qemu-xhci \
		-rtc base=2030-06-03T12:00:00 \
		-kernel "$1/vmlinuz" -initrd "$1/initrd.img" \
		-append "${kernel_options[*]}" \
		-drive "file=${disk:-$1/disk},format=raw,if=virtio,snapshot=on" \
		-drive "file=$work/payload.img,format=raw,if=virtio,readonly=on" \
		-serial "file:$work/console.log" -chardev "pipe,id=shell,path=$work/shell" \
		-device virtio-serial-pci -device virtconsole,chardev=shell \
		-monitor "pipe:$work/monitor" 2>"$work/qemu.log" &
	machine=$!
	exec {shell_in}<>"$work/shell.in"
	exec {shell_out}< <(exec tail --bytes +1 --follow --pid "$machine" "$work/shell.out")
	exec {monitor_in}<>"$work/monitor.in" {monitor_out}<>"$work/monitor.out"
	await_boot
}

# start_machine_for_packages RELEASE MEGABYTES
# The machine has all that the packages in $work/payload depend on.
start_machine_for_packages() {
	local needed
	mapfile -t needed < <(printf '%s\n' "$work"/payload/*.deb | xargs -I % dpkg-deb --field % Depends |
		tr , '\n' | awk '$1 !~ /^vitrine/ { print $1 }' | sort -u)
	start_machine "$("${BASH_SOURCE[0]%/*}/make-image" "$1" amd64 "${needed[@]}")" "$2"
}

stop_machine() {
	[[ -z ${machine:-} ]] || kill "$machine"
	wait
}

# Calls the script's set_up, which starts the machine, and then runs those cases. If one fails, the
# script's print_journal says what the machine logged.
run_in_machine() {
	trap 'stop_machine; rm -rf "$work"' EXIT
	set -e
	set_up
	set +e
	run_cases "$@"
	local status=$?
	((status == 0)) || print_journal | sed 's/^/# /'
	return "$status"
}

await_boot() {
	local line
	while read -r -t $((3 * patience)) -u "$shell_out" line; do
		[[ $line != *ready ]] || return 0
	done
	cat "$work/qemu.log" "$work/console.log" >&2
	return 1
}

# Runs shell commands in the machine as root, and passes on their output and status.
guest() {
	local line output='' marker=status-$RANDOM$RANDOM
	# shellcheck disable=SC2016
	printf '(set -e\n%s\n) </dev/null 2>&1; echo "%s $?"\n' "$*" "$marker" >&"$shell_in"
	while IFS= read -r -t $((2 * patience)) -u "$shell_out" line; do
		if [[ $line == *"$marker "* ]]; then
			# Only now, so that a reader who leaves early cannot leave half an answer behind.
			printf %s "$output"
			return "${line##* }"
		fi
		output+=$line$'\n'
	done
	echo "no answer to: $*" >&2
	return 1
}

# Gives QEMU's monitor a command, and waits until it has been carried out.
monitor() {
	local line marker=$((RANDOM + 1000000))
	printf '%s\nprint/d %s+1\n' "$*" "$marker" >&"$monitor_in"
	while read -r -t 60 -u "$monitor_out" line; do
		[[ $line != *Error* ]] || echo "$line" >&2
		[[ $line != $((marker + 1))* ]] || return 0
	done
	return 1
}

# Saves what a card scans out.
dump_screen() {
	monitor screendump "$PWD/$1" "${card:-bochs}"
}

screen_equals() {
	dump_screen screen.ppm
	cmp -s screen.ppm "$1"
}

console_is_live() {
	guest 'printf "\033[41m\033[2J" >/dev/tty1'
	dump_screen screen.ppm
	[[ $(convert screen.ppm -format '%[hex:p{300,200}]' info:) == AA0000 ]]
}

status_is() {
	[[ $(guest 'vitrine status --json' | jq "$1" 2>/dev/null) == true ]]
}

main_pid() {
	guest 'systemctl show --value --property MainPID vitrine'
}

# What the daemon says that it sends is what the card scans out. The show must stand still.
screen_equals_screenshot() {
	guest 'vitrine screenshot /run/screen.png; base64 /run/screen.png' | base64 -d |
		convert png:- -strip wanted.ppm
	screen_equals wanted.ppm
}
