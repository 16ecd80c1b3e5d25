# shellcheck shell=bash
# Sourced by the scripts that take BUILD_DIR [CASE...], and run that build as a machine's service.

(($# > 0)) || {
	echo "usage: $0 BUILD_DIR [CASE...]" >&2
	exit 2
}
build=$(realpath "$1")
shift
# shellcheck source=tests/support/tap.sh
. "${here:?}/../support/tap.sh"
# shellcheck source=tests/vm/machine.sh
. "$here/machine.sh"

config=/etc/vitrine/vitrine.ini

# Starts a machine from that image, with the build and the libraries that it needs. The service is
# enabled, but the machine has yet to reach multi-user.target.
install_build() {
	local payload=$work/payload
	meson install -C "$build" --no-rebuild --quiet --strip --destdir "$payload/root"
	mkdir "$payload/lib"
	find "$payload/root" -type f -executable -exec ldd {} + 2>/dev/null |
		awk '$2 == "=>" { print $3 }' | sort -u | xargs cp -t "$payload/lib" || true
	start_machine "$1" 1024 systemd.unit=test-shell.service
	guest "mkdir /payload; mount -o ro /dev/vdb /payload
		cp -r /payload/root/* /; echo /payload/lib >/etc/ld.so.conf.d/zz-payload.conf; ldconfig
		systemd-sysusers 2>/dev/null; systemd-tmpfiles --create vitrine.conf
		mkdir -p ${config%/*}; udevadm control --reload; systemctl --quiet enable vitrine" >&2
}

print_journal() {
	guest 'journalctl --boot --unit "vitrine*" --lines 150'
}
