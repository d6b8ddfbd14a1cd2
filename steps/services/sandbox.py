"""A bubblewrap command line under which a program sees the system, its own folders and no more."""

import shutil
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

# /etc is taken piece by piece: it also holds password hashes, private keys and tokens.
SYSTEM = (
    "/usr /bin /sbin /lib /lib32 /lib64 /nix/store /etc/alternatives /etc/ld.so.cache "
    "/etc/ssl/certs /etc/ssl/cert.pem /etc/ssl/openssl.cnf /etc/ca-certificates /etc/pki/tls/certs "
    "/etc/pki/tls/cert.pem /etc/pki/ca-trust /etc/resolv.conf /etc/hosts /etc/nsswitch.conf "
    "/etc/passwd /etc/group /etc/localtime /etc/fonts"
).split()
# Without --cap-drop, a build run by root could remount what is read-only.
ISOLATION = (
    "--unshare-all --share-net --die-with-parent --new-session --cap-drop ALL "
    "--proc /proc --dev /dev"
).split()
BESIDE_BIN = ("bin", "lib", "lib64", "pyvenv.cfg")


@cache
def obstacle() -> str | None:
    """Why there is no sandbox on this machine, if there is none."""
    if not shutil.which("bwrap"):
        return "bubblewrap (bwrap) is not installed"
    trial = subprocess.run([*wrapper({}, (), ()), "/bin/sh", "-c", ":"], capture_output=True)
    said = " ".join(trial.stderr.decode(errors="replace").split())
    return f"bubblewrap does not work here ({said})" if trial.returncode else None


def installation(program: Path) -> Iterator[Path]:
    """What a program needs in order to start: each link on the way to it, and their libraries."""
    yield program
    if program.parent.name == "bin":
        yield from (program.parent.with_name(name) for name in BESIDE_BIN)
    if program.is_symlink():
        target = program.readlink()
        if ".." in target.parts:
            target = (program.parent / target).parent.resolve() / target.name
        yield from installation(program.parent / target)


def wrapper(
    writable: Mapping[str, Path], visible: Iterable[Path], private: Iterable[Path]
) -> list[str]:
    """`private` folders stay hidden even inside a visible one, as a workspace in /usr/src is."""
    words = [shutil.which("bwrap") or "bwrap", *ISOLATION]
    for inside, folder in writable.items():
        words += ["--bind", str(folder), inside]
    shown = dict.fromkeys(private, False) | dict.fromkeys((*map(Path, SYSTEM), *visible), True)
    for path in sorted(shown):
        already = next((shown[parent] for parent in path.parents if parent in shown), False)
        if shown[path] != already and path.exists():
            words += ["--ro-bind", str(path), str(path)] if shown[path] else ["--tmpfs", str(path)]
    return words
