module {
  func.func @kernel(%arg0: vector<2x2xi8>, %arg1: vector<2x2xi8>, %arg2: vector<2x2xi8>, %arg3: vector<2x2x2xi1>) -> vector<2x2xi8> {
    %0 = vector.transpose %arg0, [1, 0] : vector<2x2xi8> to vector<2x2xi8>
    %1 = vector.transpose %arg3, [2, 0, 1] : vector<2x2x2xi1> to vector<2x2x2xi1>
    %2 = vector.extract %arg1[0] : vector<2xi8> from vector<2x2xi8>
    %3 = vector.extract %0[0] : vector<2xi8> from vector<2x2xi8>
    %4 = vector.extract %1[0] : vector<2x2xi1> from vector<2x2x2xi1>
    %5 = vector.mask %4 { vector.outerproduct %2, %3, %arg2 {kind = #vector.kind<add>} : vector<2xi8>, vector<2xi8> } : vector<2x2xi1> -> vector<2x2xi8>
    %6 = vector.extract %arg1[1] : vector<2xi8> from vector<2x2xi8>
    %7 = vector.extract %0[1] : vector<2xi8> from vector<2x2xi8>
    %8 = vector.extract %1[1] : vector<2x2xi1> from vector<2x2x2xi1>
    %9 = vector.mask %8 { vector.outerproduct %6, %7, %5 {kind = #vector.kind<add>} : vector<2xi8>, vector<2xi8> } : vector<2x2xi1> -> vector<2x2xi8>
    return %9 : vector<2x2xi8>
  }
}
