//! Sonorama's voices, spatialiser and mixer.
