//! Tests of gitea.
