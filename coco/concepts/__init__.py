"""What translates what: Anymalign's concepts, and word links."""
