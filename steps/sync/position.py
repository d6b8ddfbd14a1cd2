"""How far a store has followed the remote's log, and who held which lease at that point."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from steps.engine.store import Store
from steps.engine.store.sharing import REMOTE

NOTE = (REMOTE, "position")


@dataclass
class Holder:
    """One process that has leases. Every entry that it writes renews them all."""

    machine: str
    seconds: float
    renewed: float  # By the remote's clock.
    leases: list[str] = field(default_factory=list)


@dataclass
class LogPosition:
    number: int = 0
    digest: str = ""  # Of that entry.
    size: int = 0
    holders: dict[str, Holder] = field(default_factory=dict)
    # These are about this store alone.
    sending: str = ""  # The digest of an entry that may have arrived, though no answer did.
    own_holder: str = ""  # The last process here that took a lease.

    @classmethod
    def of(cls, store: Store) -> "LogPosition":
        return cls.read(store.note(*NOTE) or {})

    @classmethod
    def read(cls, fields: dict[str, Any]) -> "LogPosition":
        holders = {name: Holder(**each) for name, each in fields.get("holders", {}).items()}
        return replace(cls(**fields), holders=holders)

    def save(self, store: Store) -> None:
        store.save_note(*NOTE, asdict(self))

    def leases_of(self, holder: str) -> set[str]:
        return set(self.holders[holder].leases if holder in self.holders else ())

    def advance(self, header: dict[str, Any], digest: str, size: int, time: float) -> None:
        self.number, self.digest, self.size, self.sending = self.number + 1, digest, size, ""
        for name in header["expired"]:
            self.holders.pop(name, None)
        name = header["holder"]
        leases = self.leases_of(name).union(header["takes"]).difference(header["frees"])
        self.holders[name] = Holder(header["machine"], header["seconds"], time, sorted(leases))
        if not leases:
            del self.holders[name]
