//! Bevy's side of run.py.

mod data;
mod meshlets;
mod scene;

use bevy::prelude::*;

fn main() {
    let data = data::Data::from_arguments();
    let mut app = bench_gpu_bevy::headless_app(&data.folder, uvec2(1920, 1080));
    app.add_plugins(scene::plugin).insert_resource(data);
    if std::env::var_os("MESHLETS").is_some() {
        app.add_plugins(meshlets::plugin);
    }
    bench_gpu_bevy::serve(app);
}
