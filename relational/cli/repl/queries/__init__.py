"""A query under way, and the remarks that go beside its first answer."""
