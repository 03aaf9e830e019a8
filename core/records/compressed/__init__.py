"""Random access to gzip and zlib files."""
