//! Draws every mesh as meshlets, which are Bevy's clusters with levels of detail. Making them is slow, and is not timed.

use bevy::{
    pbr::experimental::meshlet::{
        MESHLET_DEFAULT_VERTEX_POSITION_QUANTIZATION_FACTOR, MeshletMesh, MeshletMesh3d, MeshletPlugin,
    },
    prelude::*,
};

pub fn plugin(app: &mut App) {
    app.add_plugins(MeshletPlugin { cluster_buffer_slots: 1 << 20 }).add_systems(PostStartup, convert_meshes);
}

/// No two objects of these workloads share a mesh.
fn convert_meshes(
    mut commands: Commands,
    objects: Query<(Entity, &Mesh3d)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut meshlets: ResMut<Assets<MeshletMesh>>,
) {
    for (entity, handle) in &objects {
        let mesh = meshes.remove(handle).expect("a mesh of its own");
        let no_uvs = vec![[0_f32; 2]; mesh.count_vertices()];
        let mesh = mesh.with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, no_uvs);
        let made =
            MeshletMesh::from_mesh(&mesh, MESHLET_DEFAULT_VERTEX_POSITION_QUANTIZATION_FACTOR).expect("triangles");
        commands.entity(entity).remove::<Mesh3d>().insert(MeshletMesh3d(meshlets.add(made)));
    }
}
