"""What users do with many validations: gate, lit, triage and hunt."""
