#pragma once

enum format {
	FORMAT_OBJ,
	FORMAT_STL,
	FORMAT_PLY,
	FORMAT_GLTF,
	FORMAT_FBX,
	FORMAT_3MF,
};
