"""Why a result matched its query."""
