"""The builds that are recorded: for each kind of source, each case's source and options."""

SMALL = "--person-height 40 --margin 24"
BUILDS = {
    "images": {
        "default": "images",
        "own-splits": "images-split",
        "untidy": "images-untidy",
        "untidy-rgb": "images-untidy --rgb --encoding jpeg",
        "split": "images --split train=0.5,test=0.5 --seed 3 --shards 2",
        "in-order": "images --no-shuffle --shards 3",
        "simple": "images-split --layout simple --encoding raw --bgr --size 16x12",
        "minimal": "images-split --layout minimal --encoding raw --gray --compression zlib",
        "webface": "images-untidy --layout webface",
        "png": "images-split --encoding png --size 48x20 --interpolation nearest",
        "many": "images --layout simple --encoding jpeg --quality 60 --size 20x10 --interpolation cubic --gray"
        " --rename image_raw=picture --rename label=y --split train=0.67,test=0.33 --stratify --seed 5"
        " --one-file pets --compression gzip",
        "no-source": "nowhere",
        "foreign-option": "images --mirror flip",
        "bad-value": "images --size big",
    },
    "coco": {
        "default": "coco",
        "one-file": "coco/annotations/instances_train2017.json --no-masks --bad-boxes drop --no-shuffle",
        "hmr": f"coco --layout hmr {SMALL} --min-visible 8",
        "many": "coco --images coco --size 32x32 --bad-boxes keep --wrong-size scale --drawn-on stored"
        " --no-own-splits --split train=0.5,test=0.5",
    },
    "voc": {
        "default": "voc",
        "skip": "voc --bad-boxes skip --wrong-size skip --unannotated skip",
        "many": "voc --classes names.txt --match-by stem --wrong-size keep --size 16x16 --no-own-splits --shards 2",
    },
    "yolo": {
        "default": "yolo",
        "pose": "yolo-pose",
        "many": "yolo/data.yaml --no-masks --unannotated skip --bad-boxes drop --encoding png --size 16x16",
    },
    "masks": {
        "default": "masks",
        "colour": "masks-colour",
        "resized": "masks --size 16x16 --wrong-size scale --split train=0.5,test=0.5 --no-shuffle",
        "binary": "masks-odd --images masks-odd/shots --mask-folder masks-odd/drawn --mask-suffix _bw",
        "many": "masks-odd --images masks-odd/shots --mask-folder masks-odd/drawn --mask-suffix _bw --mask-values ids",
    },
    "pairs": {
        "default": "pairs",
        "folders": "pairs-folders --folders x=blur,y=sharp --encoding keep --split train=1",
        "png": "pairs --encoding png --gray --split train=0.67,test=0.33 --no-shuffle",
        "many": "pairs-folders --folders x=blur,y=sharp --mask-folders y_mask=regions --no-bgr --size 16x12"
        " --split train=1 --shards 2",
    },
    "recordio": {
        "default": "recordio/faces.rec",
        "own-splits": "recordio-split",
        "in-order": "recordio --no-shuffle --shards 2",
        "raw": "recordio --encoding raw --bgr",
        "many": "recordio --verify --layout classification --size 16x16 --split train=0.5,test=0.5 --stratify",
    },
    "csv": {
        "default": "csv/plain.csv",
        "roles": "csv/plain.csv --columns 'age=text,#3=text,label=label,notes=ignore'"
        " --split train=0.5,test=0.5 --stratify",
        "photos": "csv/photos.csv --images images",
        "photos-raw": "csv/photos.csv --images images --layout simple --encoding raw --size 8x8 --no-own-splits",
        "boxes": "csv/boxes.csv --images images",
        "many": "csv/german.csv --text-encoding cp1252 --separator semicolon --decimal comma --header-line 2"
        " --columns Ort=label --no-shuffle",
    },
    "arrays": {
        "default": "arrays/digits.npz",
        "values": "arrays/values.npz",
        "mnist": "mnist",
        "cifar": "cifar",
        "raw": "arrays/digits.npz --layout simple --encoding raw --size 14x14 --rgb --no-own-splits --shards 2",
        "many": "arrays/values.npz --columns count=label,extra=ignore --split train=0.67,test=0.33 --no-shuffle",
    },
    "videos": {
        "default": "videos",
        "list": "clips.txt --clips videos --every 2 --layout simple --encoding raw --size 16x12 --shards 2",
        "per-clip": "videos --per-clip --every 2 --split train=0.5,test=0.5",
        "joints": "videos-joints",
        "no-crop": "videos-joints --no-crop --skeleton points --size 32x24",
        "no-joints": "videos-joints --no-joints --no-shuffle",
        "many": f"videos-joints --layout hmr --skeleton coco-17 --min-visible 5 {SMALL} --encoding png",
    },
    "surreal": {
        "default": "surreal",
        "flip": f"surreal/cmu/train --mirror flip {SMALL} --encoding png --no-shuffle",
        "unmirrored": f"surreal/cmu/val --mirror none {SMALL}",
        "many": f"surreal --smpl smpl --per-clip --quality 80 --min-visible 4 {SMALL}",
    },
}
