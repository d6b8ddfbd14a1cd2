"""[links]."""

from typing import Self

from pydantic import Field, model_validator

from steps.settings.base import Table


class Links(Table):
    min: int = Field(5, ge=0, le=100)
    max: int = Field(10, ge=0, le=100)  # Left unset, it gives way to a higher `min`.
    strict: bool = False

    @model_validator(mode="after")
    def _max_allows_min(self) -> Self:
        if "max" in self.model_fields_set and self.max < self.min:
            raise ValueError(f"`max` ({self.max}) is below `min` ({self.min}); lower `min` too")
        return self
