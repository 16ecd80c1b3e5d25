# shellcheck shell=bash
# A minimal Debian $release, and layers on top of it in which to install and build. They are kept
# in $roots until the next full run; downloads are kept for good.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/vitrine
roots=$cache/roots-${release:?}
archives=$cache/archives-$release

# Little more than apt, and sudo for the user.
make_minimal_root() {
	rm -rf --one-file-system "$roots"
	mkdir -p "$roots"/{home,mount} "$archives"
	# shellcheck disable=SC2016
	mmdebstrap --quiet --variant=apt --include=mount,passwd,sudo \
		--dpkgopt=force-unsafe-io --aptopt='APT::Keep-Downloaded-Packages "true"' \
		--customize-hook='chroot "$1" useradd --uid 1000 --groups sudo user' \
		--customize-hook='echo "user ALL=NOPASSWD: ALL" >"$1/etc/sudoers.d/user"' \
		"$release" "$roots/minimal"
	chown 1000 "$roots/home"
}

# Runs in namespaces of its own, so that no mount and no process outlives it.
enter_layers() {
	local top=${1%%:*} below=${1#*:} mount=$roots/mount
	cd "$roots" || return
	mkdir -p "$top" "$top.work"
	mount -t overlay -o "upperdir=$top,workdir=$top.work,lowerdir=$below" overlay "$mount"
	mkdir -p "$mount/home/user"
	mount --bind home "$mount/home/user"
	mount --bind "$archives" "$mount/var/cache/apt/archives"
	mount -t proc proc "$mount/proc"
	mount -t sysfs -o ro sysfs "$mount/sys"
	mount -t devpts -o ptmxmode=666 devpts "$mount/dev/pts"
	mount -t tmpfs tmpfs "$mount/dev/shm"
	mount -t tmpfs tmpfs "$mount/tmp"
	cp /etc/hosts /etc/resolv.conf "$mount/etc"
	cd "$mount" || return
	pivot_root . mnt
	umount --lazy /mnt
	exec setpriv --reuid user --regid user --init-groups \
		env -i -C /home/user HOME=/home/user PATH=/usr/bin:/bin LANG=C.UTF-8 \
		bash -euo pipefail -c "$2"
}

# inside TOP:...:minimal COMMANDS
# Runs shell commands as a user who may use sudo. Only the top layer and the home folder change.
inside() {
	archives=$archives roots=$roots unshare --mount --pid --fork --kill-child \
		bash -ec "$(declare -f enter_layers); enter_layers \"\$@\"" - "$@"
}
