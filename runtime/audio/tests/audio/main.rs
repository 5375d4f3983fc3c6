//! The promises of the builder and the mixer, checked through their public interface.

mod doppler;
mod everything;
mod fades;
mod limiter;
mod loading;
mod measure;
mod real_time;
mod recordings;
mod rig;
mod space;
mod voices;

#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;
