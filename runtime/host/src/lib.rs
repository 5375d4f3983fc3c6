//! Sonorama.
