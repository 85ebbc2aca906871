"""Networks that score supertags, POS tags and attachments."""
