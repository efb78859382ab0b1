"""From a term list to a hierarchy: what the runs say of its terms, proposals, and an analyst's verdicts."""
