//! Bevy's side of places.py, with the best light that it has without ray-tracing hardware or baking: deferred shading,
//! screen-space reflections, occlusion and contact shadows, shadow maps for every light, and temporal anti-aliasing.
//! It cannot find a panorama's sun, so it is given the one that Diorama found, as a light with a shadow.

use bench_gpu_bevy::{Folder, Frame, Loading, Picture, headless_app, read_array, serve};
use bevy::{
    anti_alias::taa::TemporalAntiAliasing,
    asset::RenderAssetUsages,
    camera::{Exposure, Hdr, RenderTarget},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    light::{CascadeShadowConfig, CascadeShadowConfigBuilder, ShadowFilteringMethod, Skybox},
    pbr::{
        ContactShadows, DefaultOpaqueRendererMethod, ScreenSpaceAmbientOcclusion,
        ScreenSpaceAmbientOcclusionQualityLevel, ScreenSpaceReflections,
    },
    prelude::*,
    render::render_resource::{
        Extent3d, TextureDataOrder, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension,
    },
    world_serialization::WorldInstanceReady,
};
use std::path::{Path, PathBuf};

#[derive(Resource)]
struct Place {
    fov: f32,
    exposure: f32,
    near: f32,
    far: f32,
    sky_scale: f32,
    to_sun: Vec3,
    sun_illuminance: Vec3,
    cameras: Vec<[f32; 6]>,
}

impl Place {
    fn cascades(&self) -> CascadeShadowConfig {
        let (minimum_distance, first_cascade_far_bound, maximum_distance) = (self.near, self.far / 32.0, self.far);
        CascadeShadowConfigBuilder { minimum_distance, first_cascade_far_bound, maximum_distance, ..default() }.build()
    }
}

#[derive(Component)]
struct Walker;

/// Bevy looks a cube up with z negated, so each mip is mirrored.
fn load_cube(path: &Path) -> Image {
    let texels: Vec<[u16; 4]> = read_array(path);
    let size = 1 << (texels.len() / 6).isqrt().ilog2();
    let (mut mirrored, mut mips) = (Vec::<[u16; 4]>::new(), 0);
    while mirrored.len() < texels.len() {
        let (mip, side) = (&texels[mirrored.len()..], size >> mips);
        for face in [0, 1, 2, 3, 5, 4] {
            let rows = mip[face * side * side..][..side * side].chunks(side);
            match face {
                2 | 3 => mirrored.extend(rows.rev().flatten()),
                _ => mirrored.extend(rows.flat_map(|row| row.iter().rev())),
            }
        }
        mips += 1;
    }
    let extent = Extent3d { width: size as u32, height: size as u32, depth_or_array_layers: 6 };
    let mut cube =
        Image::new_uninit(extent, TextureDimension::D2, TextureFormat::Rgba16Float, RenderAssetUsages::all());
    cube.data = Some(bytemuck::cast_slice(&mirrored).to_vec());
    cube.data_order = TextureDataOrder::MipMajor;
    cube.texture_descriptor.mip_level_count = mips;
    cube.texture_view_descriptor =
        Some(TextureViewDescriptor { dimension: Some(TextureViewDimension::Cube), ..default() });
    cube
}

fn spawn_camera(mut commands: Commands, place: Res<Place>, picture: Res<Picture>) {
    let (fov, near, far) = (place.fov.to_radians(), place.near, place.far);
    let lens = PerspectiveProjection { fov, near, far, near_clip_plane: vec4(0.0, 0.0, -1.0, -near), ..default() };
    let camera = (Walker, Camera3d::default(), RenderTarget::from(picture.0.clone()), Projection::Perspective(lens));
    let exposure = Exposure { ev100: -(1.2 * place.exposure).log2() };
    commands.spawn((
        camera,
        (Hdr, exposure, Tonemapping::KhronosPbrNeutral, DebandDither::Disabled),
        (Msaa::Off, TemporalAntiAliasing::default(), ShadowFilteringMethod::Temporal, ContactShadows::default()),
        ScreenSpaceAmbientOcclusion { quality_level: ScreenSpaceAmbientOcclusionQualityLevel::Ultra, ..default() },
        ScreenSpaceReflections { min_perceptual_roughness: 0.0..0.0, ..default() },
    ));
}

fn spawn_sky(
    mut commands: Commands,
    place: Res<Place>,
    folder: Res<Folder>,
    camera: Single<Entity, With<Walker>>,
    mut images: ResMut<Assets<Image>>,
) {
    if !folder.0.join("backdrop.f16").exists() {
        return;
    }
    let [backdrop, diffuse_map, specular_map] =
        ["backdrop.f16", "diffuse.f16", "specular.f16"].map(|name| images.add(load_cube(&folder.0.join(name))));
    commands.entity(*camera).insert((
        Skybox { image: Some(backdrop), brightness: place.sky_scale, ..default() },
        EnvironmentMapLight { diffuse_map, specular_map, intensity: place.sky_scale, ..default() },
    ));
    let illuminance = place.sun_illuminance.max_element();
    if illuminance > 0.0 {
        let color = LinearRgba::from_vec3(place.sun_illuminance / illuminance).into();
        commands.spawn((
            DirectionalLight { color, illuminance, ..default() },
            Transform::IDENTITY.looking_to(-place.to_sun, Vec3::Y),
        ));
    }
}

fn spawn_model(mut commands: Commands, assets: Res<AssetServer>, mut loading: ResMut<Loading>) {
    loading.0 = 1;
    commands.spawn(WorldAssetRoot(assets.load(GltfAssetLabel::Scene(0).from_asset("model.glb")))).observe(
        |_: On<WorldInstanceReady>, mut cameras: Query<&mut Camera, Without<Walker>>, mut loading: ResMut<Loading>| {
            cameras.iter_mut().for_each(|mut camera| camera.is_active = false);
            loading.0 = 0;
        },
    );
}

fn give_lights_shadows(
    place: Res<Place>,
    mut suns: Query<(&mut DirectionalLight, &mut CascadeShadowConfig), Added<DirectionalLight>>,
    mut points: Query<&mut PointLight, Added<PointLight>>,
    mut spots: Query<&mut SpotLight, Added<SpotLight>>,
) {
    for (mut light, mut cascades) in &mut suns {
        (light.shadow_maps_enabled, light.contact_shadows_enabled) = (true, true);
        *cascades = place.cascades();
    }
    for mut light in &mut points {
        (light.shadow_maps_enabled, light.contact_shadows_enabled) = (true, true);
    }
    for mut light in &mut spots {
        (light.shadow_maps_enabled, light.contact_shadows_enabled) = (true, true);
    }
}

fn move_camera(place: Res<Place>, frame: Res<Frame>, mut camera: Single<&mut Transform, With<Walker>>) {
    let row = &place.cameras[frame.0 % place.cameras.len()];
    **camera = Transform::from_translation(Vec3::from_slice(row)).looking_at(Vec3::from_slice(&row[3..]), Vec3::Y);
}

fn main() {
    let folder = PathBuf::from(std::env::args().nth(1).expect("a folder"));
    let [width, height, fov, exposure] = read_array::<[f32; 4]>(&folder.join("place.f32"))[0];
    let [[near, far, sky_scale], to_sun, sun_illuminance] = read_array::<[[f32; 3]; 3]>(&folder.join("light.f32"))[0];
    let (to_sun, sun_illuminance) = (to_sun.into(), sun_illuminance.into());
    let cameras = read_array(&folder.join("cameras.f32"));
    let mut app = headless_app(&folder, vec2(width, height).as_uvec2());
    app.insert_resource(Place { fov, exposure, near, far, sky_scale, to_sun, sun_illuminance, cameras })
        .insert_resource(DefaultOpaqueRendererMethod::deferred())
        .add_systems(Startup, (spawn_camera, spawn_sky, spawn_model).chain())
        .add_systems(Update, (move_camera, give_lights_shadows));
    serve(app);
}
