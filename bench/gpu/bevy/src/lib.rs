//! Bevy with no window, answering the requests of run.py.

use bevy::{
    asset::RenderAssetUsages,
    log::{Level, LogPlugin},
    prelude::*,
    render::{
        Render, RenderApp, RenderPlugin, RenderSystems,
        render_resource::{Extent3d, PollType, TextureDimension, TextureFormat, TextureUsages},
        renderer::{RenderDevice, RenderQueue},
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    window::ExitCondition,
};
use std::{
    collections::VecDeque,
    fs, io,
    path::{Path, PathBuf},
    sync::mpsc,
    time::Instant,
};

const FRAMES_IN_FLIGHT: usize = 2;
/// Bevy renders on a thread of its own, behind the simulation. After this many frames every stage is busy.
const PRIMING_FRAMES: usize = 4;

#[derive(Resource, Default)]
pub struct Frame(pub usize);

#[derive(Resource)]
pub struct Picture(pub Handle<Image>);

/// How many models are still loading.
#[derive(Resource, Default)]
pub struct Loading(pub usize);

/// Where the workload's files are.
#[derive(Resource)]
pub struct Folder(pub PathBuf);

pub fn read_array<T: bytemuck::Pod>(path: &Path) -> Vec<T> {
    let bytes = fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
}

/// Does what a window's swap chain would.
fn pace_frames(app: &mut App) {
    let mut in_flight = VecDeque::new();
    let pace = move |device: Res<RenderDevice>, queue: Res<RenderQueue>| {
        in_flight.push_back(queue.submit([]));
        if in_flight.len() > FRAMES_IN_FLIGHT {
            device.poll(PollType::Wait { submission_index: in_flight.pop_front(), timeout: None }).expect("a device");
        }
    };
    app.sub_app_mut(RenderApp).add_systems(Render, pace.in_set(RenderSystems::Cleanup));
}

pub fn headless_app(folder: &Path, size: UVec2) -> App {
    let plugins = DefaultPlugins
        .set(LogPlugin { level: Level::ERROR, ..default() })
        .set(AssetPlugin { file_path: folder.display().to_string(), ..default() })
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
    let mut app = App::new();
    app.add_plugins((plugins, pace_frames))
        .insert_resource(ClearColor(Color::BLACK))
        .insert_resource(GlobalAmbientLight::NONE)
        .insert_resource(Folder(folder.into()))
        .init_resource::<Frame>()
        .init_resource::<Loading>();
    let size = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    let mut image =
        Image::new_uninit(size, TextureDimension::D2, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::all());
    image.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
    let picture = app.world_mut().resource_mut::<Assets<Image>>().add(image);
    app.insert_resource(Picture(picture));
    app
}

fn draw(app: &mut App, frames: impl Iterator<Item = usize>) {
    for frame in frames {
        app.world_mut().resource_mut::<Frame>().0 = frame;
        app.update();
    }
}

/// As many frames are under way when the clock stops as when it starts, and they end before another subject's turn.
fn time_frames(app: &mut App, first: usize, count: usize) -> f64 {
    draw(app, [first; PRIMING_FRAMES].into_iter());
    let start = Instant::now();
    draw(app, first..first + count);
    let seconds = start.elapsed().as_secs_f64();
    std::thread::sleep(start.elapsed() / count as u32 * 2);
    app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()).expect("a device");
    seconds
}

fn save_picture(app: &mut App) -> f64 {
    let (sender, receiver) = mpsc::channel();
    let picture = app.world().resource::<Picture>().0.clone();
    app.world_mut().spawn(Screenshot::image(picture)).observe(move |captured: On<ScreenshotCaptured>| {
        sender.send(captured.image.data.clone().expect("pixels")).expect("a receiver");
    });
    let pixels = loop {
        app.update();
        if let Ok(pixels) = receiver.try_recv() {
            break pixels;
        }
    };
    fs::write(app.world().resource::<Folder>().0.join("picture.rgba"), pixels).expect("a writable folder");
    0.0
}

pub fn serve(mut app: App) -> ! {
    app.finish();
    app.cleanup();
    app.update();
    while app.world().resource::<Loading>().0 > 0 {
        app.update();
    }
    for line in io::stdin().lines().map_while(Result::ok) {
        let numbers: Vec<usize> = line.split(' ').filter_map(|word| word.parse().ok()).collect();
        let is_save = line.starts_with("save");
        println!("{}", if is_save { save_picture(&mut app) } else { time_frames(&mut app, numbers[0], numbers[1]) });
    }
    std::process::exit(0); // dropping a million entities takes long
}
