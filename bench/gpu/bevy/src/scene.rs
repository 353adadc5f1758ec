//! The workloads as Bevy's own stress tests have them: an entity for each object, culled and batched on the GPU.

use crate::data::Data;
use bench_gpu_bevy::{Frame, Loading, Picture};
use bevy::{
    camera::{Exposure, RenderTarget, visibility::NoCpuCulling},
    core_pipeline::{
        prepass::DepthPrepass,
        tonemapping::{DebandDither, Tonemapping},
    },
    prelude::*,
    render::occlusion_culling::OcclusionCulling,
    world_serialization::WorldInstanceReady,
};

#[derive(Resource, Default)]
struct EntitiesByRow(Vec<Entity>);

#[derive(Component)]
struct Row(usize);

#[derive(Component)]
struct Start(f32);

#[derive(Resource)]
struct Clip(Handle<AnimationClip>);

pub fn plugin(app: &mut App) {
    app.init_resource::<EntitiesByRow>()
        .add_systems(Startup, (spawn_camera, spawn_lights, spawn_objects, spawn_crowd))
        .add_systems(Update, (move_camera, move_objects, seek_animations.run_if(resource_exists::<Clip>)));
}

fn spawn_camera(mut commands: Commands, data: Res<Data>, picture: Res<Picture>) {
    let lens = PerspectiveProjection { fov: 60_f32.to_radians(), near: 1.0, far: 15000.0, ..default() };
    let mut camera = commands.spawn((
        Camera3d::default(),
        RenderTarget::from(picture.0.clone()),
        Projection::Perspective(PerspectiveProjection { near_clip_plane: vec4(0.0, 0.0, -1.0, -lens.near), ..lens }),
        Exposure { ev100: -1.2_f32.log2() }, // multiplies by 1
        Tonemapping::None,
        DebandDither::Disabled,
        Msaa::Off,
        NoCpuCulling,
    ));
    if data.workload == "city" {
        camera.insert((DepthPrepass, OcclusionCulling));
    }
}

fn spawn_lights(mut commands: Commands) {
    for (illuminance, direction) in [(2.5, vec3(-0.5, -0.7, -0.5)), (1.0, vec3(0.7, -0.3, -0.2))] {
        commands
            .spawn((DirectionalLight { illuminance, ..default() }, Transform::IDENTITY.looking_to(direction, Vec3::Y)));
    }
}

fn spawn_objects(
    mut commands: Commands,
    data: Res<Data>,
    mut entities: ResMut<EntitiesByRow>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    if data.workload == "crowd" {
        return;
    }
    let unlit = ["swarm", "sparse"].contains(&data.workload.as_str());
    let material_of = |[red, green, blue, perceptual_roughness]: [f32; 4]| {
        let base_color = Color::linear_rgb(red, green, blue);
        materials.add(StandardMaterial { base_color, perceptual_roughness, unlit, ..default() })
    };
    let materials: Vec<_> = data.read("materials.f32").into_iter().map(material_of).collect();
    let meshes: Vec<_> = data.meshes().into_iter().map(|mesh| meshes.add(mesh)).collect();
    entities.0 = vec![Entity::PLACEHOLDER; data.objects.len()];
    for [mesh, material, row] in data.objects.iter().map(|object| object.map(|number| number as usize)) {
        let parts = (Mesh3d(meshes[mesh].clone()), MeshMaterial3d(materials[material].clone()), data.pose(row));
        entities.0[row] = commands.spawn((parts, Row(row), NoCpuCulling)).id();
    }
}

fn spawn_crowd(
    mut commands: Commands,
    data: Res<Data>,
    assets: Res<AssetServer>,
    mut graphs: ResMut<Assets<AnimationGraph>>,
    mut loading: ResMut<Loading>,
) {
    if data.workload != "crowd" {
        return;
    }
    let clip = assets.load(GltfAssetLabel::Animation(0).from_asset("character.glb"));
    let model = assets.load(GltfAssetLabel::Scene(0).from_asset("character.glb"));
    let (graph, node) = AnimationGraph::from_clip(clip.clone());
    let graph = graphs.add(graph);
    commands.insert_resource(Clip(clip));
    for (row, start) in data.read::<f32>("starts.f32").into_iter().enumerate() {
        let graph = graph.clone();
        loading.0 += 1;
        commands.spawn((WorldAssetRoot(model.clone()), data.pose(row))).observe(
            move |ready: On<WorldInstanceReady>,
                  mut commands: Commands,
                  children: Query<&Children>,
                  mut players: Query<&mut AnimationPlayer>,
                  mut loading: ResMut<Loading>| {
                for part in children.iter_descendants(ready.entity) {
                    if let Ok(mut player) = players.get_mut(part) {
                        player.play(node).repeat().set_speed(0.0);
                        commands.entity(part).insert((AnimationGraphHandle(graph.clone()), Start(start)));
                    }
                }
                loading.0 -= 1;
            },
        );
    }
}

fn move_camera(data: Res<Data>, frame: Res<Frame>, mut camera: Single<&mut Transform, With<Camera>>) {
    let row = &data.cameras[frame.0 % data.cameras.len()];
    **camera = Transform::from_translation(Vec3::from_slice(row)).looking_at(Vec3::from_slice(&row[3..]), Vec3::Y);
}

fn move_objects(
    data: Res<Data>,
    frame: Res<Frame>,
    entities: Res<EntitiesByRow>,
    mut objects: Query<(&Row, &mut Transform)>,
) {
    let (first_row, first_pose) = data.first_moved(frame.0);
    if data.moved == data.objects.len() {
        objects.par_iter_mut().for_each(|(row, mut transform)| *transform = data.pose(first_pose + row.0));
        return;
    }
    for i in 0..data.moved {
        *objects.get_mut(entities.0[first_row + i]).expect("an object").1 = data.pose(first_pose + i);
    }
}

fn seek_animations(
    frame: Res<Frame>,
    clip: Res<Clip>,
    clips: Res<Assets<AnimationClip>>,
    mut players: Query<(&Start, &mut AnimationPlayer)>,
) {
    let Some(clip) = clips.get(&clip.0) else { return };
    for (start, mut player) in &mut players {
        for (_, animation) in player.playing_animations_mut() {
            animation.set_seek_time((start.0 + frame.0 as f32 / 60.0) % clip.duration());
        }
    }
}
