"""All that drives xDSL's parser, or works around it."""
