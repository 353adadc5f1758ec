//! The arrays of workloads.py.

use bevy::{asset::RenderAssetUsages, mesh::Indices, prelude::*, render::render_resource::PrimitiveTopology};
use std::path::PathBuf;

#[derive(Resource)]
pub struct Data {
    pub workload: String,
    pub folder: PathBuf,
    pub moved: usize,
    pub objects: Vec<[u32; 3]>,
    pub cameras: Vec<[f32; 6]>,
    poses: Vec<[f32; 10]>,
}

impl Data {
    pub fn from_arguments() -> Self {
        let [_, workload, folder, moved] = std::env::args().collect::<Vec<_>>().try_into().expect("three arguments");
        let moved = moved.parse().expect("a count");
        let mut data = Self { workload, folder: folder.into(), moved, objects: vec![], cameras: vec![], poses: vec![] };
        data.objects = data.read("objects.u32");
        data.cameras = data.read("cameras.f32");
        data.poses = data.read("poses.f32");
        data
    }

    pub fn read<T: bytemuck::Pod>(&self, name: &str) -> Vec<T> {
        bench_gpu_bevy::read_array(&self.folder.join(name))
    }

    pub fn pose(&self, index: usize) -> Transform {
        let pose = &self.poses[index];
        Transform {
            translation: Vec3::from_slice(pose),
            rotation: Quat::from_slice(&pose[3..]),
            scale: Vec3::from_slice(&pose[7..]),
        }
    }

    /// The first of the rows that a frame moves, and the first of their new poses.
    pub fn first_moved(&self, frame: usize) -> (usize, usize) {
        let (done, count) = (frame * self.moved, self.objects.len());
        (done % count, (done + count) % (2 * count))
    }

    pub fn meshes(&self) -> Vec<Mesh> {
        let (positions, normals) = (self.read::<[f32; 3]>("positions.f32"), self.read::<[f32; 3]>("normals.f32"));
        let indices = self.read::<u32>("indices.u32");
        let mesh_of = |range: [u32; 4]| {
            let [first_vertex, vertex_count, first_index, index_count] = range.map(|number| number as usize);
            Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
                .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions[first_vertex..][..vertex_count].to_vec())
                .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals[first_vertex..][..vertex_count].to_vec())
                .with_inserted_indices(Indices::U32(indices[first_index..][..index_count].to_vec()))
        };
        self.read("meshes.u32").into_iter().map(mesh_of).collect()
    }
}
