//! A real Gitea server.
