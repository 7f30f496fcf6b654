//! Each claim against its expected verdict and its snapshot.
