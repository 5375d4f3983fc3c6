//! Sonorama's clock, sources and reconciler.
